"""What annotators read: each rule and each memo code, in English and Japanese."""

from typing import NamedTuple


class Rule(NamedTuple):
    section: str  # of the main guideline, or MULTIPLE_TARGETS
    en: str
    ja: str


class MemoCode(NamedTuple):
    code: str
    en: str
    ja: str


MULTIPLE_TARGETS = "M"  # the guideline on 著者, 読者 and 不特定:人, which has no numbered sections

RULES = {
    "dangling-link": Rule(
        "2.2",
        "This link names no phrase of the document; remove it or pick the phrase again.",
        "リンク先が文書にありません。削除するか、選び直してください。",
    ),
    "self-link": Rule(
        "2.2",
        "The phrase points at itself; remove the link or pick another phrase.",
        "自分自身を指しています。削除するか、別の句を選んでください。",
    ),
    "foreign-string": Rule(
        "2.4",
        "The target string shares no character with its phrase; restore the phrase's own words.",
        "文字列がリンク先の句と一文字も重なりません。句の表記に戻してください。",
    ),
    "misspelt-exophor": Rule(
        "3.7.3",
        "This looks like a standard exophor, but would count as a new one; use the standard spelling.",
        "標準の外界照応と表記が違うため、別物として扱われます。標準の表記に直してください。",
    ),
    "later-sentence": Rule(
        "3.7.3",
        "The target is in a later sentence; link back to an earlier mention, or use a numbered exophor.",
        "後の文を指しています。既出の表現か、なければ番号付きの「不特定」を使ってください。",
    ),
    "forward-coreference": Rule(
        "5.1.1",
        "Coreference points forward here; put the link on the later phrase instead.",
        "共参照が後ろの句を指しています。後ろの句の側に付けてください。",
    ),
    "not-nearest": Rule(
        "3.6",
        "The same entity is mentioned in a nearer sentence; link to that mention.",
        "同じ対象がより近い文に出ています。近い方の表現を指してください。",
    ),
    "repeated-target": Rule(
        "6",
        "The slot lists this target twice; keep the first.",
        "同じ対象が二度入っています。最初の一つだけ残してください。",
    ),
    "missing-mode": Rule(
        "6",
        "A further target needs AND, OR or ？; add a mode.",
        "二つ目以降の対象には AND・OR・？ のどれかを付けてください。",
    ),
    "leading-mode": Rule(
        "6",
        "The first target has a mode but nothing to join; remove the mode.",
        "最初の対象にモードが付いています。モードを外してください。",
    ),
    "missing-conjunct": Rule(
        "6",
        "A phrase coordinated with this target is left out; add it.",
        "この対象と並列の句が入っていません。追加してください。",
    ),
    "misplaced-optional": Rule(
        "3.2.1",
        "なし only marks other targets as optional; put it after them with ？, or remove it if it is alone.",
        "「なし」は他の対象の後に ？ で付けます。単独なら削除してください。",
    ),
    "person-mode": Rule(
        MULTIPLE_TARGETS,
        "著者, 読者 and 不特定:人 are joined with ？, unless author and reader act together; change the mode.",
        "著者・読者・不特定:人は、著者と読者が一緒に行う場合を除き ？ でつないでください。",
    ),
    "request-subject": Rule(
        "3.7.3",
        "A request with ください is made to the reader; make 読者 its ガ.",
        "「ください」は読者への依頼です。ガ格を読者にしてください。",
    ),
    "ga2-without-ga": Rule(
        "3.4.1",
        "ガ２ is only for a second subject, and ガ is empty; move this to ガ.",
        "ガ２格はガ格があるときだけ使います。ガ格に移してください。",
    ),
    "wrong-case": Rule(
        "3.3",
        "This phrase's particle marks another case; take it out of this one.",
        "この句の格助詞は別の格を示しています。この格からは外してください。",
    ),
    "missing-argument": Rule(
        "3.3",
        "A dependent phrase carries this case's particle but is left out; put it in the slot.",
        "この格の助詞で係っている句が入っていません。その句を入れてください。",
    ),
    "two-cases": Rule(
        "3.2",
        "This phrase is in another core case too; keep it in one.",
        "同じ句が別の格にも入っています。どちらか一つにしてください。",
    ),
    "time-limit": Rule(
        "3.2.3",
        "A time with から, まで or より belongs in that case; take it out of 時間.",
        "「から」「まで」「より」の付く時間表現は、その格に入れます。時間格からは外してください。",
    ),
    "function-word": Rule(
        "3.1",
        "Adnominals and the verbs of compound particles take no core case; empty the slot.",
        "連体詞や複合辞の中の用言には格を付けません。空にしてください。",
    ),
}

MEMO_CODES = (
    MemoCode("ME", "The phrase expresses modality and is no predicate.", "述語ではなく、モダリティを表す句です。"),
    MemoCode("ID", "The phrase is part of an idiom.", "慣用句の一部です。"),
    MemoCode("AG", "Names who acts in a passive or causative (AG:…).", "受身や使役で動作をする側を書きます（AG:…）。"),
    MemoCode("PO", "Gives a verb that is left out (PO:する).", "省かれた動詞の原形を書きます（PO:する）。"),
    MemoCode("CO", "A copula is left out after this noun.", "名詞の後の「だ」などが省かれています。"),
    MemoCode("NO", "Gives a noun that is meant but left out (NO:…).", "意味の上で省かれた名詞を書きます（NO:…）。"),
    MemoCode("SE", "The ≒ targets together are exactly this phrase.", "≒の対象を合わせると、この句と一致します。"),
    MemoCode("TY", "The text has a typing error here.", "本文に誤字があります。"),
    MemoCode("RU", "The reading is unknown or uncertain.", "読み方が分からないか、確かではありません。"),
)
