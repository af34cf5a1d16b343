use super::Step;

pub const STEPS: &[Step] = &[
    Step {
        shows: "What does each function of a C++ program cost, across all its inlined copies?",
        arguments: &[
            "report",
            "tests/samples/dwarf/bin/cpp-clang.elf",
            "--by",
            "inlined",
            "--top",
            "5",
        ],
    },
    Step {
        shows: "Which Yul constructs make up a contract compiled by resolc?",
        arguments: &[
            "report",
            "tests/samples/dwarf/yul/Counter.sol.Counter.o",
            "--by",
            "construct",
            "--top",
            "6",
        ],
    },
];
