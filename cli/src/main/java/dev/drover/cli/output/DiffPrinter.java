package dev.drover.cli.output;

import dev.drover.cli.terminal.Terminal;
import dev.drover.preview.PlannedChange.Verb;
import java.util.List;

/** Prints the heading and the diff of a changed object, as {@code plan} and {@code rollout history} show them. */
record DiffPrinter(Terminal terminal, boolean hasColour) {
    void heading(Verb verb, String subject) {
        String colour =
                switch (verb) {
                    case CREATE -> "1;32";
                    case UPDATE -> "1;33";
                    case DELETE -> "1;31";
                    case RELEASE -> "1;36";
                };
        terminal.verbatim(verb.word() + " " + subject, style(colour));
    }

    void note(String text) {
        terminal.verbatim("  (" + text + ")", "");
    }

    /** Prints at most so many of the lines of an {@link ObjectDiff}. */
    void lines(List<String> diff, int most) {
        for (String line : diff.subList(0, Math.min(most, diff.size()))) {
            terminal.verbatim("  " + line, line.startsWith(" ") ? "" : style(line.startsWith("+") ? "32" : "31"));
        }
        if (diff.size() > most) {
            note("and " + (diff.size() - most) + " more lines");
        }
    }

    private String style(String code) {
        return hasColour ? code : "";
    }
}
