//! Binary search: how many elements of a sorted table lie below each query.
#![no_std]

use core::ptr::addr_of;

const TABLE_LENGTH: usize = 1 << 22;
const COUNT: usize = 1 << 21;

#[no_mangle]
pub static mut SORTED: [u32; TABLE_LENGTH] = [0; TABLE_LENGTH];
#[no_mangle]
pub static mut QUERIES: [u32; COUNT] = [0; COUNT];
#[no_mangle]
pub static mut RANKS: [u32; COUNT] = [0; COUNT];

fn rank(sorted: &[u32], query: u32) -> usize {
    let (mut low, mut high) = (0, sorted.len());
    while low < high {
        let middle = (low + high) / 2;
        if sorted[middle] < query {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

#[no_mangle]
pub extern "C" fn main() {
    let index = gasm::global_invocation_id_x() as usize;
    if index < COUNT {
        // No invocation writes the table or the queries, and each writes only its own rank.
        unsafe { RANKS[index] = rank(&*addr_of!(SORTED), QUERIES[index]) as u32 };
    }
}
