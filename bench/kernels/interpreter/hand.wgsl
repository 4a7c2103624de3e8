const COUNT = 1u << 20;
const LENGTH = 128u;
const REGISTERS = 8u;

const ADD = 0u;
const SUBTRACT = 1u;
const MULTIPLY = 2u;
const XOR = 3u;
const ADD_IMMEDIATE = 4u;
const ROTATE = 5u;
const MIX_HIGH = 6u;
const SKIP_IF_LESS = 7u;

struct Data {
  program: array<u32, LENGTH>,
  inputs: array<u32, COUNT>,
  outputs: array<u32, COUNT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn run(input: u32) -> u32 {
  var registers: array<u32, REGISTERS>;
  for (var i = 0u; i < REGISTERS; i++) {
    registers[i] = input * (2 * i + 1);
  }
  for (var pc = 0u; pc < LENGTH; pc++) {
    let instruction = data.program[pc];
    let slot = (instruction >> 3) & 7;
    let source = registers[(instruction >> 6) & 7];
    let immediate = instruction >> 16;
    var value = registers[slot];
    switch instruction & 7 {
      case ADD { value += source; }
      case SUBTRACT { value -= source; }
      case MULTIPLY { value *= source | 1; }
      case XOR { value ^= source; }
      case ADD_IMMEDIATE { value += immediate; }
      case ROTATE { value = (value << 5) | (value >> 27); }
      case MIX_HIGH { value ^= source >> (immediate & 31); }
      case SKIP_IF_LESS, default { pc += select(0, immediate & 3, value < source); }
    }
    registers[slot] = value;
  }
  var sum = 0u;
  for (var i = 0u; i < REGISTERS; i++) {
    sum += registers[i];
  }
  return sum;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < COUNT {
    data.outputs[id.x] = run(data.inputs[id.x]);
  }
}
