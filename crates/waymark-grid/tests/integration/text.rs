//! Maps as people type and save them.

use recast_test_levels::Random;
use waymark_grid::*;

const MOVING_AI: &str = "type octile\nheight 2\nwidth 3\nmap\n.@G\nSTW\n";

fn complaint<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn text_gives_cells_and_is_written_back() -> Result<()> {
    let text = ".#\n7.\n---\n..\n##\n";
    let grid = Compact3D::from_text(text)?;
    assert_eq!((grid.width(), grid.height(), grid.depth()), (2, 2, 2));
    assert_eq!([0, 1, 2].map(|i| grid.cell(i)), [Cell::Floor, Cell::Wall, Cell::Weighted(7.0)]);
    assert_eq!(grid.to_string(), text);
    Ok(())
}

#[test]
fn padding_and_line_endings_do_not_count() -> Result<()> {
    let clean = Compact25D::from_text(".#\n..\n---\n#.\n..")?;
    for text in [
        "\u{FEFF}.#\r\n..\r\n---\r\n#.\r\n..\r\n",
        ".#\r..\r---\r#.\r..",
        "\n  .# \n\t..\u{A0}\n\n------\n\n #.\n ..\n---\n\n",
    ] {
        assert_eq!(Compact25D::from_text(text)?, clean, "{text:?}");
    }
    Ok(())
}

#[test]
fn faults_are_named_with_their_place() {
    for empty in ["", " \n\n", "---"] {
        assert!(matches!(Compact2D::from_text(empty), Err(GridError::Empty)));
    }
    let flat = |text| complaint(Compact2D::from_text(text));
    assert!(flat("...\n\n..").starts_with("line 3 has 2 cells, but the map is 3 wide"));
    assert!(flat("...\n  .é.").starts_with("line 2, column 4: 'é' is not a cell"));
    assert!(flat(".\n---\n.").contains("Compact25D"));
    let layered = |text| complaint(Compact3D::from_text(text));
    assert!(layered(".\n.\n---\n.").starts_with("layer 2 is 1 x 1 cells, but the first is 1 x 2"));
    assert!(layered(".\n\n.").starts_with("line 3: a blank line"));
}

#[test]
fn moving_ai_maps_are_recognised_and_checked() -> Result<()> {
    let expected = Compact2D::from_text(".#.\n.##")?;
    assert_eq!(Compact2D::from_moving_ai(MOVING_AI)?, expected);
    assert_eq!(Compact2D::from_text(MOVING_AI)?, expected);
    let broken = |from, to| complaint(Compact2D::from_moving_ai(&MOVING_AI.replace(from, to)));
    assert!(broken("height 2", "height 999999999").contains("2 rows follow"));
    assert!(broken("width 3", "width 4").starts_with("line 5 has 3 cells"));
    assert!(broken("width 3", "width three").starts_with("line 3: the width"));
    assert!(broken("width 3\n", "").contains("`width N` must come before"));
    assert!(broken("map\n", "").starts_with("line 4: expected"));
    Ok(())
}

#[cfg(feature = "std")]
#[test]
fn files_may_be_utf_16_and_a_missing_one_is_named() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.txt");
    assert!(complaint(Compact2D::from_text_file(&path)).contains("level.txt"));
    let bytes = Vec::from_iter("\u{FEFF}.#\r\n..".encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(Compact2D::from_text_file(&path)?, ".#\n..".parse()?);
    Ok(())
}

#[test]
fn unmarked_utf16_and_utf32_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.txt");
    for bytes in [&b".\0#\0"[..], b"\0.\0#", b"\xFF\xFE\0\0.\0\0\0", b"\0\0\xFE\xFF\0\0\0."] {
        std::fs::write(&path, bytes).unwrap();
        let message = complaint(Compact2D::from_text_file(&path));
        assert!(message.contains("UTF-32, or UTF-16 without a byte order mark"), "{message}");
    }
}

#[test]
fn in_free_form_text_a_blank_is_floor_and_so_is_what_a_row_lacks() -> Result<()> {
    use waymark_grid::mesh_source::{Source2DFromText, Source3DFromText};

    let flat = Source2DFromText::from_text("\u{FEFF}  X█ \r\n\no-_=5\n#\n");
    assert_eq!(Compact2D::from_source(&flat)?, "..##.\n.....\n....#\n#....".parse()?);
    assert_eq!(flat, Source2DFromText::from_slice(&["  X█ ", "", "o-_=5", "#"]));
    let layers = Source3DFromText::from_text(" #\n = = \n#\n  #\n-\n_\n");
    assert_eq!(Compact3D::from_source(&layers)?, ".#.\n...\n---\n#..\n..#\n---\n...\n...".parse()?);
    assert!(matches!(
        Compact2D::from_source(&Source2DFromText::from_text("")),
        Err(GridError::Empty)
    ));
    Ok(())
}

#[test]
fn any_text_is_refused_or_survives_a_round_trip() {
    let pieces = [
        ".",
        "#",
        "5",
        "..",
        "\n",
        "\n",
        "\r",
        "\n---\n",
        " ",
        "é",
        "map\n",
        "width 2\n",
        "height 1\n",
    ];
    let (mut random, mut accepted) = (Random::new(7), 0);
    for _ in 0..20_000 {
        let text =
            String::from_iter((0..random.below(8)).map(|_| pieces[random.below(pieces.len())]));
        if let Ok(grid) = Compact3D::from_text(&text) {
            assert_eq!(grid.to_string().parse::<Compact3D>().unwrap(), grid);
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}
