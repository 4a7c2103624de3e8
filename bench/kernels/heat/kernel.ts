// One step of heat diffusion on a plate with insulated edges.
import * as gasm from "../../../guest/assemblyscript/gasm";

const WIDTH: i32 = 4096;
const HEIGHT: i32 = 2048;
const RATE: f32 = 0.2;

export const before: usize = 0;
export const after: usize = WIDTH * HEIGHT * sizeof<f32>();

function offsetOf(x: i32, y: i32): usize {
  return (y * WIDTH + x) * sizeof<f32>();
}

function heatAt(x: i32, y: i32): f32 {
  return load<f32>(before + offsetOf(x, y));
}

export function main(): void {
  if (gasm.global_invocation_id_x >= u32(WIDTH)) return;
  if (gasm.global_invocation_id_y >= u32(HEIGHT)) return;
  const x = i32(gasm.global_invocation_id_x);
  const y = i32(gasm.global_invocation_id_y);

  const here = heatAt(x, y);
  const around =
    heatAt(max(x - 1, 0), y) +
    heatAt(min(x + 1, WIDTH - 1), y) +
    heatAt(x, max(y - 1, 0)) +
    heatAt(x, min(y + 1, HEIGHT - 1));
  store<f32>(after + offsetOf(x, y), here + RATE * (around - here * 4));
}
