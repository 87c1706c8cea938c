use std::fmt::Write;

use recast_test_levels::{Random, Scene};

use crate::workshop::Workshop;

const BATCH: &str = "find-path --mesh mesh.bin --batch pairs.csv --output results.csv";
const PAIRS: &str = "1002.5,0,-7,1005.5,0,-3\n1002.5,0,-7,1002.5,10,-5\n1002.5,0,-7,0,0,0\n";
const RESULTS: &str = "status,length,waypoints\nfull,5,2\npartial,2,2\nnone,0,0\n";

fn two_floors() -> Workshop {
    let (min, max) = ([1000.0, -9.0], [1009.0, 0.0]);
    Workshop::with(Scene::new().floor(min, max, 0.0).floor(min, max, 10.0)).baked("")
}

#[test]
fn each_row_gets_a_result_and_a_failed_path_is_no_error() {
    let shop = two_floors();
    shop.write("pairs.csv", PAIRS);
    let totals = shop.run(&format!("{BATCH} --json")).succeeds().says_nothing().json();
    assert_eq!([&totals["queries"], &totals["full"]], [3, 1]);
    assert!(totals["query_ms"].is_f64() && totals["prepare_ms"].is_f64());
    assert_eq!(shop.text("results.csv"), RESULTS);
    for method in ["shortest", "detour", "fast"] {
        let run =
            shop.run(&format!("find-path --mesh mesh.bin --batch pairs.csv --method {method}"));
        assert_eq!(run.stdout, RESULTS, "{method}");
    }
}

#[test]
fn the_ways_that_spreadsheets_save_give_the_same_results() {
    let shop = two_floors();
    let rows = |change: &dyn Fn(Vec<&str>) -> String| -> String {
        PAIRS.lines().map(|row| change(row.split(',').collect()) + "\n").collect()
    };
    let european = PAIRS.replace(',', ";").replace('.', ",");
    let texts = [
        format!("\u{FEFF}sx,sy,sz,ex,ey,ez\n{PAIRS}").replace('\n', "\r\n"),
        format!("Routes,2026\n\na,b,c,d,e,f\n{PAIRS}"),
        format!("######\n# pairs\n{}", PAIRS.replace('\n', "\n\n,,,,,\n")),
        format!("sep=;\n{european}"),
        european.replace("100", "1.00"),
        european.replace(';', "\t"),
        PAIRS.replace('\n', "\r"),
        PAIRS.replace('\n', ",,\n").replace(',', " , "),
        PAIRS.replace(',', "  "),
        PAIRS.replace("-7", "(7)").replace("-3", "(3.00)"),
        rows(&|c| format!("({}), ({})", c[..3].join(", "), c[3..].join(", "))),
        PAIRS.replace('-', "\u{2212}").trim_end().into(),
        rows(&|c| format!("\"{}\"", c.join("\",\""))).replace("100", "1,00"),
        rows(&|c| format!(",{}", c.join(","))),
        "id,End X,End Y,End Z,start_x,start_z,start_y,note\n".to_owned()
            + &rows(&|c| format!("7,{},{},{},{},\"a, b\"", c[3..].join(","), c[0], c[2], c[1])),
    ];
    let utf16 = format!("\u{FEFF}{PAIRS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = format!("Itinéraires\n{}", european.replace("100", "1\u{A0}00"));
    let latin1 = latin1.chars().map(|c| c as u8).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        shop.write("pairs.csv", &bytes);
        shop.run(BATCH).succeeds();
        assert_eq!(shop.text("results.csv"), RESULTS, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_row_that_is_faulty_or_ambiguous_is_refused_with_its_line() {
    let shop = two_floors();
    let cases: [(&str, &[&str]); 15] = [
        ("#N/A,2,3,4,5,6\n1,2,3,4,5,6", &["line 1:", "column 1", "`#N/A`"]),
        ("1,2,3,4,5,6\n####,2,3,4,5,#DIV/0!", &["line 2:", "`####`"]),
        ("1,2,x,4,5,6\n1,2,3,4,5,6", &["line 1:", "column 3", "`x`"]),
        ("1,2,3,4,5,6\r\n\r\n1,2,3,4,5\r\n", &["line 3:", "found 5"]),
        ("1,2,3,4,5,6\r\r1,2,3,4,5\r", &["line 3:", "found 5"]),
        ("1,2,3,4,5,6\n# a,\"b\n1,2,3,4,5,6\n", &["line 2:", "found 2"]),
        ("1\0,\0", &["UTF-16 without a byte order mark", "UTF-8"]),
        ("\u{FFFD}1,\u{FFFD}2,\u{FFFD}3,\u{FFFD}4,5,6\n1,2,3,4,5,6", &["line 1:", "not UTF-8"]),
        ("1,2,3,4,5,6,7", &["line 1:", "found 7"]),
        ("1,2,,4,5,6", &["line 1:", "column 3 is empty"]),
        ("1,2,3,4,5,NaN", &["column 6", "finite"]),
        ("\"1,234\",2,3,4,5,6", &["column 1", "thousands"]),
        ("1.234;2,5;3;4;5;6", &["column 1", "thousands"]),
        ("sx,sy,sz,ex,ey,ez\n", &["no row holds a pair"]),
        ("PK\x03\x04", &["save the sheet as CSV"]),
    ];
    for (text, parts) in cases {
        shop.write("pairs.csv", text);
        shop.run(BATCH).refuses(&[&["pairs.csv"], parts].concat());
    }
}

#[test]
fn a_mark_that_may_group_thousands_needs_the_file_to_show_that_it_does_not() {
    let shop = two_floors();
    for (text, cell) in [
        ("1.234;0;1,234;4;5;6", "`1.234`"),
        ("1,234;2;3;4;5;6\n1.234;2;3;4;5;6", "`1,234`"),
        ("1.234\t0\t1,234\t4\t5\t6", "`1.234`"),
        ("1.234;2;3;4;5;6", "`1.234`"),
        ("1.234;2,5;3.5;4;5;6", "`1.234`"),
        ("v;sx;sy;sz;ex;ey;ez\n1.5;1.234;2;3;4;5;6", "`1.234`"),
    ] {
        shop.write("pairs.csv", text);
        shop.run(BATCH).refuses(&["line", cell, "fraction or thousands"]);
    }
    for text in [
        "1003,0,-7.125,1003,0,-2.125",
        "1003;0;-7,125;1003;0;-2,125",
        "1003;0.0;-7.125;1003;0;-2.125",
    ] {
        shop.write("pairs.csv", text);
        shop.run(BATCH).succeeds();
        assert_eq!(shop.text("results.csv"), "status,length,waypoints\nfull,5,2\n", "{text}");
    }
}

#[test]
fn a_row_of_totals_is_refused_and_not_run() {
    let shop = two_floors();
    let named = "id,sx,sy,sz,ex,ey,ez\n1,1,0,2,3,0,4\n2,5,0,6,7,0,8\n";
    for (text, part) in [
        (format!("{named}Total,6,0,8,10,0,12"), "line 4: `Total`"),
        (format!("{named}Grand Total:,,,,,,12\n3,1,0,2,3,0,4"), "line 4: `Grand Total:`"),
        (format!("{named}Average,3,0,4,5,0,6"), "line 4: `Average`"),
        (format!("{named}Yhteensä,6,0,8,10,0,12"), "line 4: each number is the total"),
        (format!("{named},6,0,8,10,0,12"), "line 4: each number is the total"),
        ("1,0,2,3,0,4\n".repeat(4) + "4,0,8,12,0,16", "line 5: each number is the total"),
        (",1,0,2,3,0,4\nall,1,0,2,3,0,4".into(), "line 2: `all`"),
        ("1,0,2,3,0,4\nSUM,0,2,3,0,4".into(), "line 2: `SUM`"),
    ] {
        shop.write("pairs.csv", text);
        shop.run(BATCH).refuses(&[part, "total"]);
    }
    for (text, count) in [(format!("{named}3,6,0,8,10,0,12"), 3), ("0,0,0,0,0,0\n".repeat(6), 6)] {
        shop.write("pairs.csv", text);
        assert_eq!(shop.run(&format!("{BATCH} --json")).succeeds().json()["queries"], count);
    }
}

#[test]
fn results_keep_their_order_on_any_number_of_threads() {
    let (shop, mut random) = (two_floors(), Random::new(1));
    let (mut pairs, mut lengths) = (String::new(), Vec::new());
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| random.range(-8.0, -1.0));
        writeln!(pairs, "1004,0,{a},1004,0,{b}").unwrap();
        lengths.push((a - b).abs());
    }
    shop.write("pairs.csv", pairs);
    shop.run(&format!("{BATCH} --threads 4")).succeeds();
    let results = shop.text("results.csv");
    let found =
        results.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse::<f32>().unwrap());
    assert_eq!(found.zip(lengths).filter(|(a, b)| (a - b).abs() < 1e-3).count(), 2000);
}
