package dev.drover.cli.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** The last few lines of a terminal, which are drawn again in place. One thread at a time calls it. */
public final class LiveRegion {
    /** Java cannot ask a terminal for its size, so lines are folded for the usual one. */
    private static final int WIDTH = 79;

    /** A line that the terminal wrapped by itself would take more rows than were counted. */
    private static final String WRAP_OFF = "\033[?7l";

    private static final String WRAP_ON = "\033[?7h";
    private static final String ERASE_BELOW = "\033[J";

    private final PrintWriter out;
    private List<String> shown = List.of();

    public LiveRegion(PrintWriter out) {
        this.out = out;
    }

    /** Replaces the region in one write, so that an interrupt leaves the terminal's modes as they were. */
    public void draw(List<String> lines) {
        List<String> rows = new ArrayList<>();
        lines.forEach(line -> fold(Terminal.clean(line), rows));
        if (!rows.equals(shown)) {
            String up = shown.isEmpty() ? "" : "\r\033[" + shown.size() + "A";
            out.print(up + ERASE_BELOW + WRAP_OFF + String.join("\n", rows) + "\n" + WRAP_ON);
            out.flush();
            shown = rows;
        }
    }

    /** Erases the region, so that other output can take its place. */
    public void clear() {
        if (!shown.isEmpty()) {
            out.print("\r\033[" + shown.size() + "A" + ERASE_BELOW);
            out.flush();
            shown = List.of();
        }
    }

    private static void fold(String line, List<String> rows) {
        String rest = line;
        while (rest.codePointCount(0, rest.length()) > WIDTH) {
            int limit = rest.offsetByCodePoints(0, WIDTH);
            int space = rest.lastIndexOf(' ', limit);
            int end = space > 0 ? space : limit;
            rows.add(rest.substring(0, end));
            rest = rest.substring(end).stripLeading();
        }
        rows.add(rest);
    }
}
