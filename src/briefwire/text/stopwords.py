"""The function words of each language, which say nothing about a subject."""

_WORDS = {
    "en": """a about after again all also am an and any are as at be because been before being
        between both but by can could did do does doing during each for from had has have having
        he her here hers him his how i if in into is it its itself just me might more most much
        must my no nor not of on once only or other our ours own s same shall she should so some
        such t than that the their theirs them then there these they this those through to too
        until very vs versus was we were what when where whether which while who whom whose why
        will with would you your yours""",
    "de": """aber als am an auch auf aus bei bis da das dass dem den der des die diese diesem diesen
        dieser dieses doch durch ein eine einem einen einer eines er es für gibt hat haben hatte ich
        ihr ihre im in ist kann können man mit nach nicht noch nur oder sein seine sich sie sind so
        um und uns vom von vor war waren warum was welche welchen welcher welches wenn wer werden
        wie wir wird wo wurde wurden zu zum zur zwischen über denen deren dessen ihrem ihren ihrer
        seinem seinen seiner viel viele wann welchem wem wen weshalb wessen wieso wodurch wofür
        woher wohin womit worden
        neben woran worauf worin wovon wozu""",
    "fr": """à au aux avec c ce ces cette comment d dans de des du elle elles en entre est et été
        être il ils j je l la le les leur leurs mais même n ne nous on ont ou où par pas plus pour
        pourquoi qu que quel quelle quelles quels qui s sa se ses son sont sur t un une vous y""",
    "es": """a al como con cuál cuáles cuándo cuánto cómo de del dónde el ella en entre es esta este
        esto está están fue ha han hay la las le lo los más no o para pero por que qué quién se ser
        sin sobre son su sus también un una y cuánta cuántas cuántos era eran fueron había les
        quiénes unas unos""",
    "pt": """a ao aos as com como da das de do dos e em entre essa esse esta este está foi há mais
        mas na nas no nos não o onde os ou para pela pelo por quais qual quando que quem se sem
        ser seu sobre sua são também um uma à é""",
    "it": """a ai al alla anche che chi come con cosa da dal dalla degli dei del dell della delle
        di dove e gli ha hanno i il in l la le lo ma nei nel nella non o per perché più qual quale
        quali quando questa questo si sono su sul sulla tra un una uno è""",
    "nl": """aan als bij dan dat de deze die dit door een en er heeft hebben het hoe in is kan
        maar met naar niet of om ook op over te tot tussen uit van voor waar waarom was wat welke
        werd wie worden wordt zijn""",
    "sv": """att av de den det detta en ett från för har hur i inte kan med mellan men och om på
        sig som till vad var varför vilka vilken är""",
    "pl": """a ale co czy dla dlaczego do i jak jaki jakie jest która które który między na nie o
        od oraz po przez się są to w z za ze że""",
    "tr": """ama bir bu da daha de en gibi hangi ile için mi mu mı nasıl ne neden nedir nelerdir
        olan olarak ve veya çok""",
    "id": """adalah akan antara apa apakah atau bagaimana dalam dan dari dengan di ini itu ke
        mengapa oleh pada tidak untuk yang""",
    "vi": """bị cho các có của cũng gì hay hoặc khi không là một mà nhiêu như nhưng những nào này
        sao sẽ thì thế trong tại từ và vì về với đang đã đó được đến để ở""",
    "ru": """а без бы был была были было в во где для до его если же за и из или их к как какие
        какой когда кто ли между на не но о об он она они от по почему при с со так также то у чем
        что это зачем какая каким каких какого какое каков какова каковы каком какую кем кого
        кому который которая которые куда откуда сколько чего этот""",
    "uk": """а або але був була були в від де для до з за коли між на не по при про та також у хто
        це чи чому що як який які є і із й""",
    "ar": """أن أو أي أين إلى إن التي الذي الذين به بها بين تلك تم ذلك على عليه عليها عن في فيه
        فيها قد كان كانت كم كيف لا لم لماذا له لها ما ماذا متى مع من هذا هذه هل هو هي و يتم""",
    "fa": "آن از است این با برای به در را که می های هستند و چرا چه چگونه چیست یک",
    "hi": "और एक का कि की के कैसे को क्या क्यों ने पर भी में यह से है हैं",
}


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


STOP_WORDS = {language: word_set(words.casefold()) for language, words in _WORDS.items()}
