package dev.drover.dialect.kubestellar.template;

import dev.drover.core.DroverException;

/** Splits a Go template into text and the tokens of its actions, by the rules of Go's lexer. */
final class TemplateScanner {
    enum Lexeme {
        NAME,
        FIELD,
        DOT,
        STRING,
        PIPE,
        OPEN,
        CLOSE,
        END_OF_ACTION
    }

    record Token(Lexeme type, String text, int offset, boolean followsSpace) {
        boolean isName(String name) {
            return type == Lexeme.NAME && text.equals(name);
        }
    }

    private static final int MAX_NAME_SHOWN = 100;

    private final String source;
    private int at;

    TemplateScanner(String source) {
        this.source = source;
    }

    static boolean isNamePart(int codePoint) {
        return codePoint == '_' || Character.isLetterOrDigit(codePoint);
    }

    static String shorten(String name) {
        return name.codePointCount(0, name.length()) <= MAX_NAME_SHOWN
                ? name
                : name.substring(0, name.offsetByCodePoints(0, MAX_NAME_SHOWN)) + "…";
    }

    DroverException syntaxError(String cause, int offset) {
        long line = 1 + source.chars().limit(offset).filter(c -> c == '\n').count();
        int column = 1 + source.codePointCount(source.lastIndexOf('\n', offset - 1) + 1, offset);
        return new DroverException(cause + " (line " + line + ", column " + column + ")");
    }

    boolean isDone() {
        return at == source.length();
    }

    /** The text up to the next action or the end, less what a trim marker takes. */
    String text() {
        int start = at;
        int action = source.indexOf("{{", at);
        at = action < 0 ? source.length() : action;
        int end = at;
        boolean trims = opensWithTrim();
        while (trims && end > start && isSpace(end - 1)) {
            end--;
        }
        return source.substring(start, end);
    }

    /** Steps into the action that follows {@link #text}. Returns false for a comment, which it skips. */
    boolean enterAction() {
        int start = at;
        at += opensWithTrim() ? 4 : 2;
        if (!source.startsWith("/*", at)) {
            return true;
        }
        int end = source.indexOf("*/", at + 2);
        if (end < 0) {
            throw syntaxError("a comment is not closed", start);
        }
        at = end + 2;
        if (!leaveAction()) {
            throw syntaxError("a comment must end where its action does", at);
        }
        return false;
    }

    Token next() {
        int before = at;
        while (isSpace(at) && !closesWithTrim()) {
            at++;
        }
        int start = at;
        boolean spaced = start > before;
        if (leaveAction()) {
            return new Token(Lexeme.END_OF_ACTION, "", start, spaced);
        }
        if (isDone()) {
            throw syntaxError("an action is not closed", start);
        }
        char first = source.charAt(at++);
        return switch (first) {
            case '|' -> new Token(Lexeme.PIPE, "", start, spaced);
            case '(' -> new Token(Lexeme.OPEN, "", start, spaced);
            case ')' -> new Token(Lexeme.CLOSE, "", start, spaced);
            case '"', '`' -> new Token(Lexeme.STRING, string(first, start), start, spaced);
            case '$' -> throw syntaxError("variables are not supported", start);
            case '\'' -> throw syntaxError("character constants are not supported", start);
            case '+', '-' -> throw syntaxError("numbers are not supported, and a trim marker needs its space", start);
            case '.' -> {
                String name = name();
                yield new Token(name.isEmpty() ? Lexeme.DOT : Lexeme.FIELD, name, start, spaced);
            }
            default -> {
                at = start;
                yield new Token(Lexeme.NAME, name(), start, spaced);
            }
        };
    }

    private String name() {
        int start = at;
        if (!isDone() && source.charAt(at) >= '0' && source.charAt(at) <= '9') {
            throw syntaxError("numbers are not supported", at);
        }
        while (!isDone() && isNamePart(source.codePointAt(at))) {
            at = source.offsetByCodePoints(at, 1);
        }
        if (!isDone() && !isSpace(at) && ".|()".indexOf(source.charAt(at)) < 0 && !source.startsWith("}}", at)) {
            throw syntaxError("an action holds an unexpected character", at);
        }
        return source.substring(start, at);
    }

    private String string(char quote, int start) {
        boolean isRaw = quote == '`';
        while (at < source.length() && source.charAt(at) != quote && (isRaw || source.charAt(at) != '\n')) {
            at += !isRaw && source.charAt(at) == '\\' ? 2 : 1;
        }
        if (at >= source.length() || source.charAt(at) != quote) {
            throw syntaxError("a string is not closed", start);
        }
        String body = source.substring(start + 1, at++);
        String cause = "a string has a bad escape, or bytes that are not UTF-8";
        return isRaw ? body.replace("\r", "") : GoStrings.unescape(body).orElseThrow(() -> syntaxError(cause, start));
    }

    private boolean leaveAction() {
        if (closesWithTrim()) {
            at += 4;
            while (isSpace(at)) {
                at++;
            }
            return true;
        }
        boolean closes = source.startsWith("}}", at);
        at += closes ? 2 : 0;
        return closes;
    }

    private boolean opensWithTrim() {
        return source.startsWith("{{-", at) && isSpace(at + 3);
    }

    private boolean closesWithTrim() {
        return isSpace(at) && source.startsWith("-}}", at + 1);
    }

    private boolean isSpace(int offset) {
        return offset < source.length() && " \t\r\n".indexOf(source.charAt(offset)) >= 0;
    }
}
