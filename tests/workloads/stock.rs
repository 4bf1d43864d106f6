// Structs whose order can be improved, and some that are not the user's to reorder.
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::marker::PhantomData;
use std::sync::{atomic::AtomicU64, mpsc, Arc, Mutex};

pub mod parts {
    pub struct Item(pub u8);
    pub enum Kind { Small, Large }
    pub trait Shape {}
}

#[repr(C, packed)]
pub struct Wire { first: u64, second: u64 }

#[repr(C)]
pub struct Zoo {
    items: Vec<parts::Item>,
    pub first: u64,
    unit: (),
    text: &'static str,
    bytes: &'static mut [u8],
    shape: Box<dyn parts::Shape + Send>,
    filter: Box<dyn Fn(&str) -> bool + Send>,
    done: Option<Box<dyn FnOnce()>>,
    next: Option<Box<Zoo>>,
    hash: fn(&[u8], u8) -> u8,
    hook: unsafe extern "C" fn(),
    raw: *mut std::ffi::c_void,
    pair: (u8, u32),
    single: (u8,),
    wire: Wire,
    grid: [[u8; 2]; 3],
    second: u64,
    count: AtomicU64,
    index: HashMap<String, [u16; 2]>,
    sorted: BTreeMap<u8, VecDeque<std::time::Duration>>,
    kind: parts::Kind,
    r#type: u128,
    lock: Arc<Mutex<std::io::Result<std::fs::File>>>,
    sender: mpsc::Sender<std::num::NonZeroU8>,
    third: u64,
    marker: PhantomData<u8>,
}

pub struct Free { flag: u8, first: u64, marker: PhantomData<u8>, cold: [u64; 21], second: u64 }

#[repr(C, align(32))]
pub struct Node<T> { first: u64, cold: [T; 40], next: *const Node<T>, second: u64 }

#[repr(C)]
pub struct Tuple(u64, [u64; 20], u64);
#[repr(C)]
pub struct Packet { first: u64, cold: [u64; 20], second: u64, bytes: [u8] }
pub enum Either { Left { first: u64, second: u64 }, Right(u64, u64) }

#[repr(C)]
pub struct Stats { received: u64, sent: u64 }
pub struct Cell { n: u32 }

#[no_mangle] pub fn use_zoo(z: &Zoo) -> u64 { z.first ^ z.second ^ z.third }
#[no_mangle] pub fn use_free(f: &Free) -> u64 { f.first ^ f.second }
#[no_mangle] pub fn use_node(n: &Node<u32>) -> u64 { n.first ^ n.second }
#[no_mangle] pub fn use_wire(w: &Wire) -> u64 { w.first + w.second }
#[no_mangle] pub fn use_tuple(t: &Tuple) -> u64 { t.0 | t.2 }
#[no_mangle] pub fn use_packet(p: &Packet) -> u64 { p.first * p.second }
#[no_mangle] pub fn use_pair(p: &(u64, u64)) -> u64 { p.0 & p.1 }
#[no_mangle] pub fn use_vec(v: &Vec<u8>) -> usize { v.len() }
#[no_mangle] pub fn use_either(e: &Either) -> bool { matches!(e, Either::Left { .. }) }
#[no_mangle] pub fn write_received(s: &mut Stats) { s.received = 1 }
#[no_mangle] pub fn write_sent(s: &mut Stats) { s.sent = 1 }
#[no_mangle] pub fn write_cell(c: &mut Cell) { c.n = 1 }
