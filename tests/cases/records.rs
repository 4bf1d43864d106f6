// SPDX-License-Identifier: GPL-2.0-or-later
// build: rustc -O -A dead_code
use std::sync::Arc;

// The library's own is newer than Debian 12's Rust.
#[inline(always)]
fn black_box<T: Copy>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&value) }
}

#[repr(C)]
pub struct Order { id: u64, price: u64 }
pub struct Desk { order: Box<Order> }
#[repr(C, u64)]
pub enum Event { Idle, Filled { order: Box<Order> } }

#[repr(C)]
pub struct Trade { day: u64, size: u64 }
pub enum Item { Open(Box<Order>), Done(Box<Trade>), Gone }
pub struct Book { weights: Vec<f32> }
#[repr(C)]
pub struct Packet<T: ?Sized> { length: u64, body: T }

#[inline(never)]
pub fn in_arm(item: &Item) -> u64 {
    match item {
        Item::Open(order) => black_box(order.id) * 3,
        Item::Done(trade) => trade.size + 1, // => struct records::Trade +0x8 (size)
        Item::Gone => 0,
    }
}

#[inline(never)]
pub fn in_vec(book: &Book, i: usize) -> f32 {
    book.weights[i] // => f32 +0 (no field)
}

#[inline(never)]
pub fn in_tail(packet: &Packet<[u16]>, i: usize) -> u16 {
    packet.body[i] // => ~ +0x8 (body)
}

#[inline(never)]
pub fn through_box(desk: &Desk) -> u64 {
    desk.order.price // => struct records::Order +0x8 (price)
}

#[inline(never)]
pub fn in_slice(orders: &[Order], i: usize) -> u64 {
    orders[i].price // => struct records::Order +0x8 (price)
}

#[inline(never)]
pub fn in_arc(order: &Arc<Order>) -> u64 {
    order.price // => ~ +0x18 (data.price)
}

#[inline(never)]
pub fn in_tuple(pair: &(u64, u64)) -> u64 {
    pair.1 // => struct (u64, u64) +0x8 (__1)
}

#[inline(never)]
pub fn in_variant(event: &Event) -> u64 {
    match event {
        Event::Filled { order } => order.price, // => struct records::Order +0x8 (price)
        Event::Idle => 0,
    }
}

fn main() {
    black_box(in_arm as fn(_) -> _);
    black_box(in_vec as fn(_, _) -> _);
    black_box(in_tail as fn(_, _) -> _);
    black_box(through_box as fn(_) -> _);
    black_box(in_slice as fn(_, _) -> _);
    black_box(in_arc as fn(_) -> _);
    black_box(in_tuple as fn(_) -> _);
    black_box(in_variant as fn(_) -> _);
}
