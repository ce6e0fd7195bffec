package dev.drover.cli;

import dev.drover.model.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;

/** Standard output for people. Nothing printed through it can move the cursor or start a line of its own. */
record Terminal(PrintWriter out, String margin) {
    /** Invisible characters, among them those that reverse the direction of text. */
    private static final Pattern FORMATTING = Pattern.compile("\\p{Cf}");

    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");

    static Terminal of(CommandSpec command) {
        return new Terminal(command.commandLine().getOut(), "");
    }

    static String clean(String text) {
        return Text.oneLine(FORMATTING.matcher(text).replaceAll(""));
    }

    /** A word as a shell must be given it, for lines that the user is meant to paste. */
    static String quoted(Object word) {
        String text = word.toString();
        return PLAIN_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    Terminal indented() {
        return new Terminal(out, margin + "   ");
    }

    void line(String text) {
        print(clean(text));
    }

    void blank() {
        out.println();
        out.flush();
    }

    /** Rows of equal length, in columns. */
    void table(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Terminal::clean).toList())
                .toList();
        int[] widths = new int[cells.get(0).size()];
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
            print(line.toString().stripTrailing());
        }
    }

    private void print(String line) {
        out.println(margin + line);
        out.flush();
    }
}
