// The product of two square f32 matrices, stored by rows. Each invocation computes one element.
import { global_invocation_id_x, global_invocation_id_y } from "../../guest/assemblyscript/gasm";

const SIDE: u32 = 64;
const MATRIX_BYTES: u32 = SIDE * SIDE * sizeof<f32>();

// An exported constant is a symbol: the host can use its name for the address.
export const left: usize = 0;
export const right: usize = MATRIX_BYTES;
export const product: usize = 2 * MATRIX_BYTES;

function element(matrix: usize, row: u32, column: u32): usize {
  return matrix + (row * SIDE + column) * sizeof<f32>();
}

export function main(): void {
  const row = global_invocation_id_y;
  const column = global_invocation_id_x;
  if (row >= SIDE || column >= SIDE) return;

  let sum: f32 = 0;
  for (let k: u32 = 0; k < SIDE; k++) {
    sum += load<f32>(element(left, row, k)) * load<f32>(element(right, k, column));
  }
  store<f32>(element(product, row, column), sum);
}
