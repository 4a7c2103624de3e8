// Draws a frame of the old plasma effect. The time is an argument of the entry.
import * as gasm from "../../guest/assemblyscript/gasm";

const SIDE: u32 = 256;

export const pixels: usize = 0;

function channel(phase: f32): u32 {
  // A literal takes its type from the left operand; on the left it would make the sum an f64.
  return u32(gasm.sin_f32(phase) * 127 + 127.5);
}

export function main(time: f32): void {
  const column = gasm.global_invocation_id_x;
  const row = gasm.global_invocation_id_y;
  if (column >= SIDE || row >= SIDE) return;

  const x = (f32(column) / f32(SIDE) - 0.5) * 8;
  const y = (f32(row) / f32(SIDE) - 0.5) * 8;
  const ripple = gasm.sin_f32(2 * sqrt(x * x + y * y) - time);
  const height = ripple + gasm.sin_f32(x + time) + gasm.cos_f32(y + 0.5 * x);
  const colour = channel(height) | (channel(height + 2) << 8) | (channel(height + 4) << 16);
  store<u32>(pixels + (row * SIDE + column) * 4, colour | 0xff000000);
}
