//! Hashes 64-byte keys with the rounds of MurmurHash64A.
#![no_std]

const COUNT: usize = 1 << 20;
const KEY_WORDS: usize = 8;
const MULTIPLIER: u64 = 0xc6a4_a793_5bd1_e995;

#[no_mangle]
pub static mut KEYS: [[u64; KEY_WORDS]; COUNT] = [[0; KEY_WORDS]; COUNT];
#[no_mangle]
pub static mut HASHES: [u64; COUNT] = [0; COUNT];

fn fold_down(x: u64) -> u64 {
    x ^ (x >> 47)
}

fn hash(key: &[u64; KEY_WORDS]) -> u64 {
    let mixed = key.iter().fold(0, |state, word| {
        let scrambled = fold_down(word.wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER);
        (state ^ scrambled).wrapping_mul(MULTIPLIER)
    });
    fold_down(fold_down(mixed).wrapping_mul(MULTIPLIER))
}

#[no_mangle]
pub extern "C" fn main() {
    let index = gasm::global_invocation_id_x() as usize;
    if index < COUNT {
        // No invocation writes the keys, and each writes only its own hash.
        unsafe { HASHES[index] = hash(&KEYS[index]) };
    }
}
