"""clickalign fix --model DIR/model alias|never|pin|remove|list"""

import argparse
import json

from clickalign.errors import UserError
from clickalign.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="the model folder of a run")
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    alias = actions.add_parser("alias", help="make words mean a catalog value in every query")
    alias.add_argument("text", metavar="WORDS")
    alias.add_argument("value", metavar="VALUE", help="its name in the catalog, or its id")
    alias.add_argument("--slot", metavar="RELATION", help="where several relations have a value of that name")
    never = actions.add_parser("never", help="keep words from being a slot in any query")
    never.add_argument("text", metavar="WORDS")
    pin = actions.add_parser("pin", help="set the parse of one query")
    pin.add_argument("text", metavar="QUERY")
    pin.add_argument(
        "--slot",
        nargs="+",
        action="append",
        default=[],
        metavar=("WORDS RELATION", "VALUE"),
        help="once for each slot; without a VALUE, the words are linked as usual",
    )
    pin.add_argument(
        "--asks", nargs="*", metavar="RELATION", help="the implicit relations; default: the model's"
    )
    remove = actions.add_parser("remove", help="undo the fixes of these words or this query")
    remove.add_argument("text", metavar="WORDS")
    actions.add_parser("list", help="show the fixes")


def main(arguments: argparse.Namespace) -> None:
    from clickalign.commands.parse import readable
    from clickalign.model.fixes import Named, Pin
    from clickalign.run.fixing import FixedModel

    with FixedModel.editing(arguments.model) as model:
        if arguments.action == "list":
            print(*map(printable, model.lines() or ["No fixes."]), sep="\n")
            return
        if arguments.action == "alias":
            model.add_alias(Named(arguments.text, arguments.value, arguments.slot))
        elif arguments.action == "never":
            model.add_never(arguments.text)
        elif arguments.action == "pin":
            if wrong := [slot for slot in arguments.slot if len(slot) not in (2, 3)]:
                raise UserError(
                    f"--slot takes WORDS RELATION [VALUE], not {json.dumps(wrong[0])}. Quote what has spaces."
                )
            slots = [Named(text, value[0] if value else None, slot) for text, slot, *value in arguments.slot]
            model.add_pin(Pin(arguments.text, slots, arguments.asks))
        else:
            model.remove(arguments.text)
    print(readable(model.parser.parse(arguments.text)))
