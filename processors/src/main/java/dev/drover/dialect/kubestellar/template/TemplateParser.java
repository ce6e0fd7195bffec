package dev.drover.dialect.kubestellar.template;

import dev.drover.core.DroverException;
import dev.drover.dialect.kubestellar.template.TemplatePart.Branch;
import dev.drover.dialect.kubestellar.template.TemplatePart.Builtin;
import dev.drover.dialect.kubestellar.template.TemplatePart.Call;
import dev.drover.dialect.kubestellar.template.TemplatePart.Conditional;
import dev.drover.dialect.kubestellar.template.TemplatePart.Field;
import dev.drover.dialect.kubestellar.template.TemplatePart.Literal;
import dev.drover.dialect.kubestellar.template.TemplatePart.Pipe;
import dev.drover.dialect.kubestellar.template.TemplatePart.Print;
import dev.drover.dialect.kubestellar.template.TemplatePart.Term;
import dev.drover.dialect.kubestellar.template.TemplatePart.Verbatim;
import dev.drover.dialect.kubestellar.template.TemplateScanner.Lexeme;
import dev.drover.dialect.kubestellar.template.TemplateScanner.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Parses a Go template, and rejects whatever would fail on every edge, even in a branch that no edge takes. */
final class TemplateParser {
    private final TemplateScanner scanner;
    private Token token = new Token(Lexeme.END_OF_ACTION, "", 0, false);
    private int depth;

    private TemplateParser(String source) {
        this.scanner = new TemplateScanner(source);
    }

    static List<TemplatePart> parse(String source) {
        TemplateParser parser = new TemplateParser(source);
        List<TemplatePart> parts = parser.parts();
        if (parser.token.type() == Lexeme.NAME) {
            throw parser.syntaxError(parser.token.text() + " has no if");
        }
        return parts;
    }

    /** Stops at the end of the source, or with an else or end as the current token. */
    private List<TemplatePart> parts() {
        List<TemplatePart> parts = new ArrayList<>();
        while (true) {
            parts.add(new Verbatim(scanner.text()));
            if (scanner.isDone()) {
                return parts;
            }
            if (scanner.enterAction()) {
                advance();
                if (token.isName("else") || token.isName("end")) {
                    return parts;
                }
                parts.add(token.isName("if") ? conditional() : new Print(pipeline(Lexeme.END_OF_ACTION)));
            }
        }
    }

    private Conditional conditional() {
        int start = token.offset();
        descend();
        List<Branch> branches = new ArrayList<>();
        List<TemplatePart> otherwise = List.of();
        boolean inElse;
        do {
            advance();
            branches.add(new Branch(pipeline(Lexeme.END_OF_ACTION), parts()));
            inElse = token.isName("else");
            if (inElse) {
                advance();
            }
        } while (inElse && token.isName("if"));
        if (inElse) {
            expectEndOfAction("only if may follow else");
            otherwise = parts();
        }
        if (!token.isName("end")) {
            throw token.isName("else")
                    ? syntaxError("an if has a second else")
                    : scanner.syntaxError("an if has no end", start);
        }
        advance();
        expectEndOfAction("nothing may follow end");
        depth--;
        return new Conditional(branches, otherwise);
    }

    /** Stops with {@code closer} as the current token. As in Go, a pipeline may end in a bar. */
    private Term pipeline(Lexeme closer) {
        Term first = token.type() == Lexeme.NAME ? call(0) : operand();
        List<Call> stages = new ArrayList<>();
        while (token.type() == Lexeme.PIPE) {
            advance();
            if (token.type() == Lexeme.NAME) {
                stages.add(call(1));
            } else if (token.type() != closer) {
                throw syntaxError("only a function may follow a pipe");
            }
        }
        if (token.type() != closer) {
            throw syntaxError(startsOperand() ? "only a function takes arguments" : "the parentheses do not match");
        }
        return stages.isEmpty() ? first : new Pipe(first, stages);
    }

    private Call call(int piped) {
        Token name = token;
        Builtin function = function();
        advancePastOperand();
        if (function == Builtin.INDEX) {
            if (token.type() != Lexeme.DOT) {
                throw syntaxError("the first argument of index must be the dot");
            }
            advancePastOperand();
        }
        List<Term> arguments = new ArrayList<>();
        while (startsOperand()) {
            arguments.add(operand());
        }
        int count = arguments.size() + piped;
        if (!function.takes(count)) {
            throw scanner.syntaxError(name.text() + " has the wrong number of arguments", name.offset());
        }
        if (function == Builtin.PRINTF && !arguments.isEmpty() && arguments.get(0) instanceof Literal format) {
            GoStrings.formatError(format.text(), count - 1).ifPresent(cause -> {
                throw scanner.syntaxError(cause, name.offset());
            });
        }
        return new Call(function, arguments);
    }

    private Builtin function() {
        return switch (token.text()) {
            case "and", "or", "not", "eq", "ne", "index", "printf" ->
                Builtin.valueOf(token.text().toUpperCase(Locale.ROOT));
            case "if", "else", "end" -> throw syntaxError(token.text() + " must start its action");
            case "range", "with", "define", "template", "block", "break", "continue", "nil", "true", "false" ->
                throw syntaxError(token.text() + " is not supported");
            default -> throw syntaxError("the function " + TemplateScanner.shorten(token.text()) + " is not supported");
        };
    }

    private Term operand() {
        Term term =
                switch (token.type()) {
                    case STRING -> new Literal(token.text());
                    case FIELD -> new Field(token.text());
                    case OPEN -> parenthesis();
                    case DOT -> throw syntaxError("the dot alone is supported only as the first argument of index");
                    case NAME -> {
                        function();
                        throw syntaxError(token.text() + " needs parentheses around it and its arguments");
                    }
                    case PIPE, CLOSE, END_OF_ACTION -> throw syntaxError("a value is missing");
                };
        advancePastOperand();
        return term;
    }

    private Term parenthesis() {
        descend();
        advance();
        Term inner = pipeline(Lexeme.CLOSE);
        depth--;
        return inner;
    }

    private void advancePastOperand() {
        advance();
        if (startsOperand() && !token.followsSpace()) {
            throw syntaxError(
                    token.type() == Lexeme.FIELD ? "a field of a value is not supported" : "a space is missing");
        }
    }

    private boolean startsOperand() {
        return token.type() != Lexeme.PIPE && token.type() != Lexeme.CLOSE && token.type() != Lexeme.END_OF_ACTION;
    }

    private void expectEndOfAction(String otherwise) {
        if (token.type() != Lexeme.END_OF_ACTION) {
            throw syntaxError(token.isName("with") ? "with is not supported" : otherwise);
        }
    }

    private void descend() {
        if (++depth > GoTemplate.MAX_DEPTH) {
            throw syntaxError("ifs and parentheses are nested over " + GoTemplate.MAX_DEPTH + " deep");
        }
    }

    private void advance() {
        token = scanner.next();
    }

    private DroverException syntaxError(String cause) {
        return scanner.syntaxError(cause, token.offset());
    }
}
