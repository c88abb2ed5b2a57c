//! With the feature `tune`, the search's constants are options.
#![cfg(feature = "tune")]

use pawl_alphabeta::Net;
use pawl_alphabeta::uci::{NetChoice, serve};

fn converse(input: &str) -> String {
    let mut output = Vec::new();
    let choice = NetChoice { data_dir: String::new(), eval_file: String::new() };
    let load = |_: &NetChoice| Ok((Net::builtin(), "builtin".to_owned()));
    serve(input.as_bytes(), &mut output, choice, &load).unwrap();
    String::from_utf8(output).unwrap()
}

fn nodes(options: &str) -> u64 {
    let output = converse(&format!("{options}\ngo depth 14\n"));
    output.rsplit_once(" nodes ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

/// It is one test because the values belong to the process.
#[test]
fn each_line_of_the_spsa_input_is_an_option_that_steers_the_search() {
    let options = converse("uci\n");
    let input = converse("spsa\n");
    assert!(input.lines().count() > 50);
    for line in input.lines() {
        let fields: Vec<_> = line.split(", ").collect();
        let [name, "int", value, min, max, _, "0.002"] = fields[..] else { panic!("{line}") };
        let option = format!("option name {name} type spin default {value} min {min} max {max}\n");
        assert!(options.contains(&option), "{line}");
    }

    let usual = nodes("");
    let few_reductions = "setoption name LMR_log_weight value 100\nsetoption name lmr_base value 0";
    assert!(nodes(few_reductions) > usual);
    assert!(converse("spsa\n").contains("lmr_log_weight, int, 100,"));
    let refusal = converse("setoption name lmr_log_weight value -1\n");
    assert!(refusal.contains("lmr_log_weight is from 100 to 350"), "{refusal}");
}
