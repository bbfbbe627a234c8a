//! How a storage-attached index compares text under its `case_sensitive`, `normalize` and `ascii` options.
//!
//! Left out: composed letters of scripts other than Latin, Greek and Cyrillic, and the symbols and
//! punctuation that Cassandra's `ascii` option also folds.

use crate::schema::SaiOptions;

pub fn same_term(a: &[u8], b: &[u8], options: SaiOptions) -> bool {
    let is_plain = options.case_sensitive && !options.normalize && !options.ascii;
    a == b || !is_plain && term(a, options) == term(b, options)
}

/// What the index keeps for a value.
fn term(value: &[u8], options: SaiOptions) -> String {
    let mut text = String::from_utf8_lossy(value);
    if !options.case_sensitive {
        text = text.to_lowercase().into();
    }
    let mut term = String::with_capacity(text.len());
    for letter in text.chars() {
        let follows_latin = term.ends_with(|last: char| last.is_ascii_alphabetic());
        let is_accent = ACCENTED.iter().any(|(accent, _)| *accent == letter);
        if !(options.ascii && options.normalize && follows_latin && is_accent) {
            push_letter(letter, options, &mut term);
        }
    }
    term
}

fn push_letter(letter: char, options: SaiOptions, term: &mut String) {
    if letter.is_ascii() {
        return term.push(letter);
    }
    if options.ascii
        && let Some((_, plain)) = SPELT_OUT.iter().find(|(own, _)| *own == letter)
    {
        return term.push_str(plain);
    }
    let is_latin = !('\u{370}'..'\u{500}').contains(&letter);
    match decompose(letter) {
        Some((base, _)) if options.ascii && is_latin => push_letter(base, options, term),
        Some((base, accent)) if options.normalize => {
            push_letter(base, options, term);
            term.push(accent);
        }
        _ => term.push(letter),
    }
}

fn decompose(letter: char) -> Option<(char, char)> {
    ACCENTED.iter().find_map(|(accent, pairs)| {
        let mut pairs = pairs.chars().step_by(2).zip(pairs.chars().skip(1).step_by(2));
        pairs.find(|(composed, _)| *composed == letter).map(|(_, base)| (base, *accent))
    })
}

/// Letters that are not an ASCII letter with an accent.
#[rustfmt::skip]
const SPELT_OUT: [(char, &str); 20] = [
    ('ß', "ss"), ('ẞ', "SS"), ('æ', "ae"), ('Æ', "AE"), ('œ', "oe"), ('Œ', "OE"), ('ø', "o"), ('Ø', "O"),
    ('ł', "l"), ('Ł', "L"), ('đ', "d"), ('Đ', "D"), ('ð', "d"), ('Ð', "D"), ('þ', "th"), ('Þ', "TH"),
    ('ħ', "h"), ('Ħ', "H"), ('ı', "i"), ('’', "'"),
];

/// For each combining accent, pairs of a composed letter and the letter without it.
const ACCENTED: &[(char, &str)] = &[
    ('\u{300}', "ÀAÈEÌIÒOÙUàaèeìiòoùuǛÜǜüǸNǹnЀЕЍИѐеѝиḔĒḕēṐŌṑōẀWẁwẦÂầâẰĂằăỀÊềêỒÔồôỜƠờơỪƯừưỲYỳy"),
    ('\u{301}', "ÁAÉEÍIÓOÚUÝYáaéeíióoúuýyĆCćcĹLĺlŃNńnŔRŕrŚSśsŹZźzǗÜǘüǴGǵgǺÅǻåǼÆǽæǾØǿø΅¨ΆΑΈΕΉΗΊΙΌΟ"),
    ('\u{301}', "ΎΥΏΩΐϊάαέεήηίιΰϋόούυώωϓϒЃГЌКѓгќкḈÇḉçḖĒḗēḮÏḯïḰKḱkḾMḿmṌÕṍõṒŌṓōṔPṕpṸŨṹũẂWẃwẤÂấâẮĂắă"),
    ('\u{301}', "ẾÊếêỐÔốôỚƠớơỨƯứư"),
    ('\u{302}', "ÂAÊEÎIÔOÛUâaêeîiôoûuĈCĉcĜGĝgĤHĥhĴJĵjŜSŝsŴWŵwŶYŷyẐZẑzẬẠậạỆẸệẹỘỌộọ"),
    ('\u{303}', "ÃAÑNÕOãañnõoĨIĩiŨUũuṼVṽvẪÂẫâẴĂẵăẼEẽeỄÊễêỖÔỗôỠƠỡơỮƯữưỸYỹy"),
    ('\u{304}', "ĀAāaĒEēeĪIīiŌOōoŪUūuǕÜǖüǞÄǟäǠȦǡȧǢÆǣæǬǪǭǫȪÖȫöȬÕȭõȰȮȱȯȲYȳyӢИӣиӮУӯуḠGḡgḸḶḹḷṜṚṝṛ"),
    ('\u{306}', "ĂAăaĔEĕeĞGğgĬIĭiŎOŏoŬUŭuЎУЙИйиўуӁЖӂжӐАӑаӖЕӗеḜȨḝȩẶẠặạ"),
    ('\u{307}', "ĊCċcĖEėeĠGġgİIŻZżzȦAȧaȮOȯoḂBḃbḊDḋdḞFḟfḢHḣhṀMṁmṄNṅnṖPṗpṘRṙrṠSṡsṤŚṥśṦŠṧšṨṢṩṣṪTṫtẆW"),
    ('\u{307}', "ẇwẊXẋxẎYẏyẛſ"),
    ('\u{308}', "ÄAËEÏIÖOÜUäaëeïiöoüuÿyŸYΪΙΫΥϊιϋυϔϒЁЕЇІёеїіӒАӓаӚӘӛәӜЖӝжӞЗӟзӤИӥиӦОӧоӪӨӫөӬЭӭэӰУӱуӴЧ"),
    ('\u{308}', "ӵчӸЫӹыḦHḧhṎÕṏõṺŪṻūẄWẅwẌXẍxẗt"),
    ('\u{309}', "ẢAảaẨÂẩâẲĂẳăẺEẻeỂÊểêỈIỉiỎOỏoỔÔổôỞƠởơỦUủuỬƯửưỶYỷy"),
    ('\u{30a}', "ÅAåaŮUůuẘwẙy"),
    ('\u{30b}', "ŐOőoŰUűuӲУӳу"),
    ('\u{30c}', "ČCčcĎDďdĚEěeĽLľlŇNňnŘRřrŠSšsŤTťtŽZžzǍAǎaǏIǐiǑOǒoǓUǔuǙÜǚüǦGǧgǨKǩkǮƷǯʒǰjȞHȟh"),
    ('\u{30f}', "ȀAȁaȄEȅeȈIȉiȌOȍoȐRȑrȔUȕuѶѴѷѵ"),
    ('\u{311}', "ȂAȃaȆEȇeȊIȋiȎOȏoȒRȓrȖUȗu"),
    ('\u{31b}', "ƠOơoƯUưu"),
    ('\u{323}', "ḄBḅbḌDḍdḤHḥhḲKḳkḶLḷlṂMṃmṆNṇnṚRṛrṢSṣsṬTṭtṾVṿvẈWẉwẒZẓzẠAạaẸEẹeỊIịiỌOọoỢƠợơỤUụuỰƯựư"),
    ('\u{323}', "ỴYỵy"),
    ('\u{324}', "ṲUṳu"),
    ('\u{325}', "ḀAḁa"),
    ('\u{326}', "ȘSșsȚTțt"),
    ('\u{327}', "ÇCçcĢGģgĶKķkĻLļlŅNņnŖRŗrŞSşsŢTţtȨEȩeḐDḑdḨHḩh"),
    ('\u{328}', "ĄAąaĘEęeĮIįiŲUųuǪOǫo"),
    ('\u{32d}', "ḒDḓdḘEḙeḼLḽlṊNṋnṰTṱtṶUṷu"),
    ('\u{32e}', "ḪHḫh"),
    ('\u{330}', "ḚEḛeḬIḭiṴUṵu"),
    ('\u{331}', "ḆBḇbḎDḏdḴKḵkḺLḻlṈNṉnṞRṟrṮTṯtẔZẕzẖh"),
];
