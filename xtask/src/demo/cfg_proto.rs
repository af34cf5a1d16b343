use super::Step;

pub const STEPS: &[Step] = &[
    Step {
        shows: "Which paths through a function are hot?",
        arguments: &[
            "show",
            "tests/samples/cfg/walk.elf",
            "--profile",
            "tests/samples/cfg/walk.callgrind",
            "--function",
            "dispatch",
        ],
    },
    Step {
        shows: "How much better can the code be laid out?",
        arguments: &[
            "layout",
            "tests/samples/cfg/walk.elf",
            "--profile",
            "tests/samples/cfg/walk.callgrind",
            "--cc",
            "target/demo/cc.txt",
            "--ld",
            "target/demo/ld.txt",
        ],
    },
];
