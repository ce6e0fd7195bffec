package dev.drover.cli.output;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.preview.PlannedChange.Verb;
import java.util.List;

/**
 * What one revision changed. The names are the field names of {@code rollout history --revision N -o json}.
 *
 * @param previous the stored revision that it is compared with; 0 if there is none
 */
public record RevisionDiff(int revision, int previous, List<Change> changes) {
    /** An object as one revision has it: its copy before any override, and the overrides that match it. */
    public record Version(CanonicalJson content, CanonicalJson overrides) {}

    /** One object that differs, with the lines in which it and its overrides do. */
    public record Change(
            @JsonIgnore ObjectKey key, @JsonIgnore Verb verb, List<String> diff, List<String> overridesDiff) {
        public static Change of(ObjectKey key, Verb verb, Version before, Version after) {
            return new Change(
                    key,
                    verb,
                    ObjectDiff.of(before.content(), after.content()),
                    ObjectDiff.of(before.overrides(), after.overrides()));
        }

        public static Change withoutContent(ObjectKey key, Verb verb) {
            return new Change(key, verb, List.of(), List.of());
        }

        @JsonProperty
        public String object() {
            return key.toString();
        }

        @JsonProperty
        public String action() {
            return verb.word();
        }
    }

    public void print(Terminal terminal, boolean hasColour) {
        DiffPrinter printer = new DiffPrinter(terminal, hasColour);
        for (Change change : changes) {
            printer.heading(change.verb(), change.object());
            printer.lines(change.diff(), Integer.MAX_VALUE);
            if (!change.overridesDiff().isEmpty()) {
                printer.note("the policy's overrides that match it");
                printer.lines(change.overridesDiff(), Integer.MAX_VALUE);
            } else if (change.verb() == Verb.UPDATE && change.diff().isEmpty()) {
                printer.note(
                        change.key().is(Kind.SECRET)
                                ? "changed; a revision holds nothing of a Secret's content"
                                : "created again with the same content");
            }
            terminal.blank();
        }
        String objects = changes.size() + (changes.size() == 1 ? " object" : " objects");
        terminal.line(
                previous == 0
                        ? "Revision " + revision + " has " + objects + ". No earlier revision is stored."
                        : "Revision " + revision + " differs from revision " + previous + " in " + objects + ".");
    }
}
