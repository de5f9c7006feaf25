//! What value analysis knows at one point: the shape of each register, and of some words of the frame.

use mariner_runtime::mips::Register;

use super::code::Code;
use super::shape::Shape;

/// A frame's other slots are forgotten.
const MOST_SLOTS: usize = 16;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    registers: [Shape; 32],
    /// Words of the frame, by base register and offset.
    slots: Vec<((Register, i32), Shape)>,
}

impl State {
    pub fn get(&self, register: Register) -> Shape {
        if register == Register::ZERO { Shape::Constant(0) } else { self.registers[register.index()] }
    }

    pub fn set(&mut self, register: Register, shape: Shape) {
        if let Some(general) = self.registers.get_mut(register.index()) {
            *general = shape;
            self.slots.retain(|&((base, _), _)| base != register);
        }
    }

    pub fn forget(&mut self, register: Register) {
        self.set(register, Shape::Unknown);
    }

    pub fn slot(&self, place: (Register, i32)) -> Shape {
        self.slots.iter().find(|slot| slot.0 == place).map_or(Shape::Unknown, |slot| slot.1)
    }

    pub fn set_slot(&mut self, place: (Register, i32), shape: Shape) {
        self.slots.retain(|slot| slot.0 != place);
        if shape != Shape::Unknown {
            self.slots.drain(..(self.slots.len() + 1).saturating_sub(MOST_SLOTS));
            // A store through a pointer could change it.
            self.slots.push((place, shape.doubted()));
        }
    }

    pub fn move_frame(&mut self, register: Register, by: i32) {
        let moved = self.slots.iter_mut().filter(|((base, _), _)| *base == register);
        moved.for_each(|((_, offset), _)| *offset = offset.wrapping_sub(by));
    }

    pub fn doubt(&mut self) {
        self.registers = self.registers.map(Shape::doubted);
    }

    pub fn after_call(&mut self) {
        self.doubt();
        [Register::V0, Register::V1, Register::RA].into_iter().for_each(|result| self.forget(result));
    }

    /// Only slots that the first path had are kept, so their number never grows.
    pub fn meet_paths(&self, other: &Self, code: &Code) -> Self {
        Self {
            registers: std::array::from_fn(|index| self.registers[index].meet_paths(other.registers[index], code)),
            slots: self
                .slots
                .iter()
                .map(|&(place, shape)| (place, shape.meet_paths(other.slot(place), code)))
                .collect(),
        }
    }
}
