//! Local arrays, a struct returned by value, and a slice that is stack in one call and shared
//! memory in the next.
#![no_std]

const ITEMS: usize = 128;

#[export_name = "results"]
pub static mut RESULTS: [u32; ITEMS] = [0; ITEMS];
static mut ROWS: [[u16; 9]; ITEMS] = [[0; 9]; ITEMS];

struct Summary {
    total: u64,
    counts: [u8; 5],
}

#[inline(never)]
fn fill(values: &mut [u16], mut seed: u32) {
    for value in values {
        seed = seed.wrapping_mul(0x9e37_79b1).wrapping_add(1);
        *value = (seed >> 16) as u16;
    }
}

#[inline(never)]
fn summarise(values: &[u16]) -> Summary {
    let mut summary = Summary {
        total: 0,
        counts: [0; 5],
    };
    for &value in values {
        summary.total += u64::from(value) << 20;
        summary.counts[usize::from(value) % 5] += 1;
    }
    summary
}

#[no_mangle]
pub extern "C" fn main() {
    let id = gasm::global_invocation_id_x() as usize;
    let mut local = [0; 23];
    let shared = unsafe { &mut *core::ptr::addr_of_mut!(ROWS[id]) };
    fill(&mut local[id % 4..], id as u32);
    fill(shared, u32::from(local[id % 23]));
    let (a, b) = (summarise(&local), summarise(shared));
    let mixed = ((a.total ^ b.total) >> 12) as u32;
    unsafe { RESULTS[id] = mixed ^ u32::from(a.counts[id % 5] + b.counts[id % 3]) };
}
