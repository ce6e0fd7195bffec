package dev.drover.cli.terminal;

import dev.drover.core.MessageText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Prints lines and tables for people. Text that passes through it cannot move the cursor or start a new line. */
public record Terminal(PrintWriter out, String margin) {
    /** Invisible characters, among them those that reverse the direction of text. */
    private static final Pattern FORMATTING = Pattern.compile("\\p{Cf}");

    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\t]]");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");

    public static Terminal of(CommandSpec command) {
        return new Terminal(command.commandLine().getOut(), "");
    }

    /** A terminal on stderr, for messages that must stay out of a command's JSON or other output. */
    public static Terminal ofErrors(CommandSpec command) {
        return new Terminal(command.commandLine().getErr(), "drover: ");
    }

    /** Java sees a terminal only if standard input is one too, so the launcher says whether standard output is. */
    @SuppressWarnings("SystemConsoleNull") // Where there always is a console, picocli asks whether it is a terminal.
    public static boolean isTerminal() {
        String told = System.getProperty("drover.terminal");
        return told == null
                ? System.console() != null && CommandLine.Help.Ansi.AUTO.enabled()
                : Boolean.parseBoolean(told);
    }

    /** Whether standard output is a terminal that can move its cursor. */
    public static boolean canRedraw(Map<String, String> env) {
        return isTerminal() && !"dumb".equals(env.get("TERM"));
    }

    public static boolean hasColour(Map<String, String> env) {
        return hasColour(isTerminal(), env);
    }

    public static boolean hasColour(boolean isTerminal, Map<String, String> env) {
        return isTerminal && env.getOrDefault("NO_COLOR", "").isEmpty() && !"dumb".equals(env.get("TERM"));
    }

    public static String clean(String text) {
        return MessageText.oneLine(FORMATTING.matcher(text).replaceAll(""));
    }

    /** Quotes a word for a shell, for lines that the user is meant to paste. */
    public static String quoted(Object word) {
        String text = word.toString();
        return PLAIN_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    public Terminal indented() {
        return new Terminal(out, margin + "   ");
    }

    public void line(String text) {
        print(clean(text));
    }

    /** Prints a line with its spaces kept and invisible characters escaped. The style is an ANSI code, or empty. */
    public void verbatim(String text, String style) {
        String visible = INVISIBLE
                .matcher(text)
                .replaceAll(found -> found.group()
                        .chars()
                        .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                        .collect(Collectors.joining()));
        print(style.isEmpty() ? visible : "\033[" + style + "m" + visible + "\033[0m");
    }

    public void blank() {
        out.println();
        out.flush();
    }

    /** Prints rows, which all have the same number of cells, in aligned columns. */
    public void table(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Terminal::clean).toList())
                .toList();
        align(cells, new int[cells.get(0).size()]).forEach(this::print);
    }

    /**
     * The lines of a table whose cells are clean. The columns are at least as wide as given, and the widths are
     * updated.
     */
    public static List<String> align(List<List<String>> cells, int[] widths) {
        List<String> lines = new ArrayList<>();
        for (List<String> row : cells) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        for (List<String> row : cells) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + 3));
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    private void print(String line) {
        out.println(margin + line);
        out.flush();
    }
}
