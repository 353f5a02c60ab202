"""What a run knows of a language. The built-in ones are the files in `languages/`."""

from pydantic import Field

from clickalign.config.base import Settings, Strings
from clickalign.config.quantities import QuantityWords


class Questions(Settings):
    """The words by which `ask` reads a question. It refuses any that neither these nor the domain explain."""

    fillers: Strings = Field(default=[], description="Words that never change what is asked.")
    naming: Strings = Field(default=[], description="Fillers that tie a noun to a name.")
    endings: Strings = Field(default=[], description="Words that differ only in these count as one.")
    pointers: Strings = Field(default=[], description="Question words, which must fit the asked relation.")
    yes_no: Strings = Field(default=[], description="Words that open a yes-or-no question.")
    counting: Strings = Field(default=[], description="Ways to ask for the number of answers.")
    negations: Strings = []
    either: Strings = []
    both: Strings = []
    before: Strings = Field(
        default=[], description='Here and below, {} is a year and "$" a place where no name follows.'
    )
    until: Strings = []
    after: Strings = []
    since: Strings = []
    between: Strings = []


class Language(Settings):
    code: str = "en"
    stop_words: Strings = []
    cues: Strings = Field(default=[], description="With the stop words, they mark a spoken-style query.")
    articles: Strings = []
    openers: Strings = Field(default=[], description="Words that begin a question or a request.")
    verbs: Strings = Field(default=[], description="Auxiliaries and the like, which mark a whole sentence.")
    plurals: dict[str, str] = Field(default={}, description="A word's ending, and the same in the plural.")
    numbers: dict[str, str] = Field(default={}, description="Spoken numbers, and how they are written.")
    signs: dict[str, str] = Field(default={}, description='Words for "&" and for "plus", beside the English.')
    digraphs: dict[str, str] = Field(
        default={}, description="Pairs of letters that stand for an accented one."
    )
    inflections: Strings = Field(default=[], description="Endings that a category's name may take.")
    compound_links: Strings = Field(
        default=[], description='What may join two words into one; "" for nothing.'
    )
    carriers: Strings = Field(default=[], description="Ways to start a request, in any domain.")
    lists: Strings = Field(default=["{}"], description="Ways to ask for several things.")
    about: Strings = Field(default=["{}"], description="Ways to ask about a named thing in general.")
    asking: Strings = Field(default=["{} {noun}"], description="Ways to ask for a named thing's {noun}.")
    stating: Strings = Field(default=["{noun} {}"], description="Ways to give a {noun}'s value.")
    naming: Strings = Field(default=["{noun} {}"], description="Ways to say that a name is a {noun}.")
    unnamed: Strings = Field(default=["{noun}"], description="Ways to point at a {noun} without its name.")
    questions: Questions = Questions()
    quantities: QuantityWords = QuantityWords()
