use encoding_rs::SHIFT_JIS;

use super::*;
use crate::Rng;

const SFEN: &str = "3sks3/9/4S4/9/9/+B8/9/9/9 b S2rb4g4n4l18p 1";
const KIF: &str = "作者：名無し
後手の持駒：飛二　角　金四　桂四　香四　歩十八　
  ９ ８ ７ ６ ５ ４ ３ ２ １
+---------------------------+
| ・ ・ ・v銀v玉v銀 ・ ・ ・|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
| ・ ・ ・ ・ 銀 ・ ・ ・ ・|三
| ・ ・ ・ ・ ・ ・ ・ ・ ・|四
| ・ ・ ・ ・ ・ ・ ・ ・ ・|五
| 馬 ・ ・ ・ ・ ・ ・ ・ ・|六
| ・ ・ ・ ・ ・ ・ ・ ・ ・|七
| ・ ・ ・ ・ ・ ・ ・ ・ ・|八
| ・ ・ ・ ・ ・ ・ ・ ・ ・|九
+---------------------------+
先手の持駒：銀　
手数----指手---------消費時間--
   1 ５二馬(96)
   2 同　銀(41)
   3 ４二銀打
   4 詰み
";
const GOTES_HAND: &str = "後手の持駒：飛二　角　金四　桂四　香四　歩十八　\n";

fn read(extension: &str, bytes: impl AsRef<[u8]>) -> Vec<Result<String, String>> {
    let problems = read_problems(extension, bytes.as_ref()).unwrap().into_iter();
    problems
        .map(|(_, read)| read.map(|shogi| shogi.sfen()).map_err(|why| why.to_string()))
        .collect()
}

#[test]
fn a_diagram_reads_the_same_however_it_was_saved_or_typed() {
    let utf16: Vec<u8> =
        format!("\u{feff}{KIF}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        KIF.into(),
        SHIFT_JIS.encode(&KIF.replace('\n', "\r\n")).0.into_owned(),
        utf16,
        KIF.replace(GOTES_HAND, "後手の持駒:残り全部\n").into(),
        KIF.replace(GOTES_HAND, "").into(),
        KIF.replace(['　', ' '], "").replace('玉', "王").replace("先手", "下手").into(),
        KIF.replace("   1 ５二馬(96)", "▲５二馬    △同　銀右  ▲４二銀打").into(),
    ] {
        assert_eq!(read("kif", bytes), [Ok(SFEN.to_owned())]);
    }
}

#[test]
fn a_broken_problem_is_explained_and_the_next_one_still_read() {
    for (broken, reason) in [
        (KIF.replace("| 馬", "| 象"), "line 10: '象' is no piece"),
        (KIF.replace("| 馬 ・", "| 馬"), "line 10: a rank has nine squares, not 8"),
        (KIF.replace("歩十八", "歩十九"), "line 2: there are more than 18 pawns"),
        (KIF.replace("：銀", "：銀二"), "there are more than 4 silvers"),
    ] {
        assert_eq!(read("ki2", broken + KIF), [Err(reason.to_owned()), Ok(SFEN.to_owned())]);
    }
    for (extension, game) in [("kif", "手合割：平手\n1 ７六歩(77)\n"), ("csa", "PI\n+\n+7776FU\n")]
    {
        assert!(read(extension, game)[0].as_ref().unwrap_err().contains("no diagram"));
    }
}

#[test]
fn csa_gives_its_pieces_by_rank_or_one_by_one() {
    let empty = " * ".repeat(9);
    let by_rank = format!(
        "V2.2\nN+a,+\n'b,-\nP1 *  *  * -GI-OU-GI *  *  *\nP2{empty}\nP3 *  *  *  * +GI *  *  *  * \n\
         P4{empty}\nP5{empty}\nP6+UM{}\nP7{empty}\nP8{empty}\nP9{empty}\nP+00GI\nP-00AL\n+\n\
         +9652UM,T1\n%TSUMI\n",
        &empty[3..]
    );
    let one_by_one = "P-51OU41GI61GI\nP+53GI96UM00GI,P-00AL\n+\n";
    let both = format!("{by_rank}/\n{one_by_one}");
    assert_eq!(read("csa", both), [Ok(SFEN.to_owned()), Ok(SFEN.to_owned())]);
    assert_eq!(read("csa", "P+53XX\n+"), [Err("line 1: \"XX\" is no piece".to_owned())]);
}

#[test]
fn a_solution_is_written_as_shogi_programs_write_it() {
    let start = Shogi::from_sfen(SFEN).unwrap();
    let line = |text: &str| {
        let mut shogi = start.clone();
        let mut play = |word| shogi.read_move(word).inspect(|&mv| shogi = shogi.after(mv));
        text.split(' ').map(|word| play(word).unwrap()).collect::<Vec<_>>()
    };
    let other = line("9f5b 6a5b S*6b");
    let written = write_kif(&start, &line("9f5b 4a5b S*4b"), &[(1, &other[1..])], false);
    let expected = KIF.replace("作者：名無し", "#KIF version=2.0 encoding=Shift_JIS")
        + "\n変化：2手\n   2 同　銀(61)\n   3 ６二銀打\n   4 詰み\n";
    assert_eq!(SHIFT_JIS.decode(&written).0, expected.replace('\n', "\r\n"));
}

#[test]
fn any_position_reads_back_as_it_was_written() {
    let mut rng = Rng::new(1);
    let mut shogi = Shogi::from_sfen("startpos").unwrap();
    for ply in 0..400 {
        let Some(mv) = rng.choose(&shogi.legal_moves()) else { break };
        assert_eq!(read("kif", write_kif(&shogi, &[mv], &[], ply % 3 == 0)), [Ok(shogi.sfen())]);
        shogi = shogi.after(mv);
    }
}
