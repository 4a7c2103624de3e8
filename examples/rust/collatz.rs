//! Counts the Collatz steps from each number down to 1. The loops diverge, and the values on the
//! way outgrow 32 bits.
#![no_std]

const COUNT: usize = 4096;
const FIRST: u64 = 1_000_000_000;

#[no_mangle]
pub static mut STEPS: [u32; COUNT] = [0; COUNT];

fn steps_to_one(start: u64) -> u32 {
    let next = |&n: &u64| Some(if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    core::iter::successors(Some(start), next)
        .take_while(|&n| n != 1)
        .count() as u32
}

#[no_mangle]
pub extern "C" fn main() {
    let index = gasm::global_invocation_id_x() as usize;
    if index < COUNT {
        // Each invocation writes only its own element.
        unsafe { STEPS[index] = steps_to_one(FIRST + index as u64) };
    }
}
