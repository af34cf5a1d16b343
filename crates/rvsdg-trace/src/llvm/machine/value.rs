use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{ILL_TYPED, Run};
use crate::values::sign_extend;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// May be passed on, but not used.
    Unset,
    /// `undef` or `poison` of any type. It acts as `Zero`.
    Undefined,
    /// All zeros, of any type.
    Zero,
    /// An integer or pointer of at most 64 bits, sign-extended; or a control value or state.
    Integer(i64),
    Wide(Rc<BigInt>),
    /// The bits of a `double` that equals the `float` or `double`.
    Float(u64),
    List(Rc<[Value]>),
}

impl Value {
    /// `value` cut to a width.
    pub fn wrapped(value: BigInt, bits: u32) -> Value {
        let half = BigInt::from(1) << (bits - 1);
        let signed: BigInt = ((value + &half) & ((&half << 1) - 1)) - half;
        signed.to_i64().map_or_else(|| Value::Wide(signed.into()), Value::Integer)
    }

    pub fn narrow(value: i64, bits: u32) -> Value {
        Value::Integer(sign_extend(value, bits))
    }

    pub fn from_bool(value: bool) -> Value {
        Value::Integer(-i64::from(value))
    }

    pub fn from_float(value: f64, bits: u32) -> Value {
        Value::Float(if bits == 32 { f64::from(value as f32) } else { value }.to_bits())
    }

    pub fn integer(&self) -> Run<i64> {
        match self {
            Value::Integer(value) => Ok(*value),
            Value::Undefined | Value::Zero => Ok(0),
            _ => Err(ILL_TYPED),
        }
    }

    pub fn address(&self) -> Run<u64> {
        Ok(self.integer()? as u64)
    }

    pub fn signed(&self) -> Run<BigInt> {
        if let Value::Wide(value) = self {
            Ok(BigInt::clone(value))
        } else {
            Ok(self.integer()?.into())
        }
    }

    pub fn unsigned(&self, bits: u32) -> Run<BigInt> {
        Ok(self.signed()? & ((BigInt::from(1) << bits) - 1))
    }

    pub fn float(&self) -> Run<f64> {
        match self {
            Value::Float(bits) => Ok(f64::from_bits(*bits)),
            Value::Undefined | Value::Zero => Ok(0.0),
            _ => Err(ILL_TYPED),
        }
    }

    /// A member of an aggregate or vector. A scalar is the same in every lane.
    pub fn member(&self, index: usize) -> Value {
        match self {
            Value::List(members) => members.get(index).cloned().unwrap_or(Value::Undefined),
            other => other.clone(),
        }
    }
}
