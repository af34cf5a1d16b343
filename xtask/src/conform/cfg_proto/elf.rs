//! A stand-in for a binary of which the corpus has only the map: an ELF file with no code.

use serde_json::Value;

use super::{items, number};

const HEADERS_SIZE: u64 = 64 + 56;

/// The executable segment, which is also `.text`.
pub struct Code {
    pub offset: u64,
    pub address: u64,
    pub size: u64,
}

/// `map` is llvm-readobj's JSON, and is written as version 0.
pub fn stand_in(map: &Value, code: &Code, build_id: [u8; 8]) -> Vec<u8> {
    let (mut records, mut symbols, mut strings) = (Vec::new(), vec![0; 24], vec![0]);
    for function in items(map) {
        let address = number(&function["At"]);
        symbols.extend(pack(&[(strings.len() as u64, 4), (0x12, 2), (1, 2), (address, 8), (0, 8)]));
        strings.extend(function["Name"].as_str().unwrap_or_default().bytes().chain([0]));
        let blocks: Vec<&Value> = items(&function["BB Ranges"][0]["BB Entries"]).collect();
        records.extend(address.to_le_bytes().into_iter().chain(uleb(blocks.len() as u64)));
        for block in blocks {
            let names =
                ["HasReturn", "HasTailCall", "IsEHPad", "CanFallThrough"].iter().enumerate();
            let flags = names.map(|(bit, name)| u64::from(block[name] == true) << bit).sum();
            records.extend(
                [number(&block["Offset"]), number(&block["Size"]), flags]
                    .into_iter()
                    .flat_map(uleb),
            );
        }
    }
    let note = [&pack(&[(4, 4), (8, 4), (3, 4)])[..], b"GNU\0", &build_id].concat();

    let mut body = Vec::new();
    let mut section_table =
        [vec![0; 64], section_header(1, 6, code.address, code.offset, code.size)].concat();
    for (kind, bytes) in [(3, strings), (2, symbols), (7, note), (0x6fff_4c08, records)] {
        section_table.extend(section_header(
            kind,
            0,
            0,
            HEADERS_SIZE + body.len() as u64,
            bytes.len() as u64,
        ));
        body.extend(bytes);
        body.resize(body.len().next_multiple_of(8), 0);
    }
    let table_start = HEADERS_SIZE + body.len() as u64;
    let identity = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    let header = pack(&[(3, 2), (62, 2), (1, 4), (0, 8), (64, 8), (table_start, 8), (0, 4)]);
    let sizes = pack(&[64, 56, 1, 64, 6, 2].map(|value| (value, 2)));
    let load = pack(
        &[1 | 5 << 32, code.offset, code.address, code.address, code.size, code.size, 0]
            .map(|value| (value, 8)),
    );
    [identity, header, sizes, load, body, section_table].concat()
}

/// Every section is nameless, and links to the strings, which are section 2.
fn section_header(kind: u64, flags: u64, address: u64, offset: u64, size: u64) -> Vec<u8> {
    pack(&[
        (0, 4),
        (kind, 4),
        (flags, 8),
        (address, 8),
        (offset, 8),
        (size, 8),
        (2, 4),
        (0, 4),
        (4, 8),
        (0, 8),
    ])
}

/// Little-endian numbers, each with its width.
fn pack(fields: &[(u64, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, width)| value.to_le_bytes().into_iter().take(width)).collect()
}

fn uleb(value: u64) -> impl Iterator<Item = u8> {
    let rests = std::iter::successors(Some(value), |rest| Some(rest >> 7).filter(|&rest| rest > 0));
    rests.map(|rest| rest as u8 & 0x7f | u8::from(rest > 0x7f) << 7)
}
