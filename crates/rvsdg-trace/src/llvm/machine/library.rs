//! The functions that a program can call without defining them.

use super::value::Value;
use super::{Machine, Run, Stop, intrinsics};
use crate::NodeId;

const HEAP_ALIGNMENT: u64 = 16;

impl Machine<'_> {
    pub(super) fn call_library(&mut self, name: &str, arguments: &[Value]) -> Run<Value> {
        match (name, arguments) {
            ("putchar", [byte]) => self.print(&[byte.integer()? as u8]).map(|()| byte.clone()),
            // glibc's header turns `putchar` into this.
            ("putc" | "fputc", [byte, stream]) if self.stdout == Some(stream.address()?) => {
                self.call_library("putchar", std::slice::from_ref(byte))
            }
            ("puts", [text]) => {
                let line = self.string(text.address()?)?;
                self.print(&line).and_then(|()| self.print(b"\n")).map(|()| Value::Zero)
            }
            // Optimisers bring in calls of these, even where the source has none.
            ("strlen", [text]) => Ok(Value::Integer(self.string(text.address()?)?.len() as i64)),
            ("memcmp" | "bcmp", [left, right, size]) => {
                self.compare(left.address()?, right.address()?, size.address()?)
            }
            ("exit" | "_Exit", [status]) => Err(Stop::Exit(status.integer()? as u8)),
            ("abort", []) => Err(Stop::Fault("the program aborts")),
            ("malloc", [size]) => self.allocate(size.address()?, HEAP_ALIGNMENT),
            ("calloc", [count, size]) => {
                self.allocate(count.address()?.saturating_mul(size.address()?), HEAP_ALIGNMENT)
            }
            ("free", [pointer]) if pointer.address()? == 0 => Ok(Value::Zero),
            ("free", [pointer]) => self.memory.free(pointer.address()?).map(|()| Value::Zero),
            _ => Err(Stop::Unsupported(format!(
                "a call of `{name}`, which the module does not define"
            ))),
        }
    }

    pub(super) fn call_intrinsic(
        &mut self,
        node: NodeId,
        name: &str,
        arguments: &[Value],
    ) -> Run<Value> {
        let name = name.strip_prefix("llvm.").unwrap_or(name);
        match (name.split('.').next().unwrap_or(name), arguments) {
            ("lifetime" | "assume" | "prefetch" | "sideeffect" | "donothing" | "invariant", _) => {}
            _ if name.starts_with("experimental.noalias") => {}
            ("trap" | "ubsantrap", _) => return Err(Stop::Fault("the program traps")),
            ("memcpy" | "memmove", [to, from, size, ..]) => {
                self.charge(size.address()? / 64)?;
                self.memory.copy(to.address()?, from.address()?, size.address()?)?;
            }
            ("memset", [to, byte, size, ..]) => {
                self.charge(size.address()? / 64)?;
                self.memory.bytes(to.address()?, size.address()?)?.fill(byte.integer()? as u8);
            }
            ("stacksave", []) => return Ok(Value::Integer(self.stack_height() as i64)),
            ("stackrestore", [height]) => self.unwind_stack(height.address()? as usize)?,
            ("load", [table, offset]) => {
                let entry =
                    self.memory.bytes(table.address()?.wrapping_add(offset.address()?), 4)?;
                let relative = i32::from_le_bytes([entry[0], entry[1], entry[2], entry[3]]);
                return Ok(Value::Integer(table.integer()?.wrapping_add(relative.into())));
            }
            _ => {
                let types = [self.graph.outputs(node), self.graph.inputs(node)]
                    .map(|ports| self.type_at(ports, 0));
                return intrinsics::compute(self.types(), name, types, arguments);
            }
        }
        Ok(Value::Zero)
    }

    pub(super) fn allocate(&mut self, size: u64, alignment: u64) -> Run<Value> {
        let address = self.memory.allocate(size, alignment)?;
        self.charge(size / 256).map(|()| Value::Integer(address as i64))
    }

    /// Makes the variable `stdout`, which holds its own address for a stream, and gives that.
    pub(super) fn open_stdout(&mut self) -> Run<u64> {
        let address = self.memory.allocate(8, HEAP_ALIGNMENT)?;
        self.memory.bytes(address, 8)?.copy_from_slice(&address.to_le_bytes());
        Ok(*self.stdout.insert(address))
    }

    /// The bytes before the next zero.
    fn string(&mut self, address: u64) -> Run<Vec<u8>> {
        let rest = self.memory.rest(address)?;
        let length = memchr::memchr(0, rest).ok_or(Stop::Fault("a string has no end"))?;
        let bytes = rest[..length].to_vec();
        self.charge(length as u64 / 64).map(|()| bytes)
    }

    fn compare(&mut self, left: u64, right: u64, size: u64) -> Run<Value> {
        if size == 0 {
            return Ok(Value::Integer(0));
        }
        self.charge(size / 64)?;
        let left = self.memory.bytes(left, size)?.to_vec();
        Ok(Value::Integer(left[..].cmp(self.memory.bytes(right, size)?) as i64))
    }

    fn print(&mut self, bytes: &[u8]) -> Run {
        self.charge(bytes.len() as u64)?;
        self.out.write_all(bytes).map_err(Stop::Output)
    }
}
