package dev.drover.mailbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import dev.drover.model.Text;
import dev.drover.store.Copy;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An agent's report on one copy. It is a stored format, and comes from a less trusted party.
 *
 * @param seal of the letter that the agent obeys; empty if it has none for this copy
 * @param isMet whether the edge holds what that letter orders. If not, and with no problem, it is held or on its way
 * @param seen null if the edge has no such copy. It has no UID, version or footprint, so that edges share one value
 * @param pod why the worst pod waits or last exited, if that has been read
 */
public record Receipt(
        ObjectKey key,
        String seal,
        boolean isMet,
        @Nullable Problem problem,
        @Nullable Seen seen,
        @Nullable Run run,
        String pod) {
    /** The hub's side reads no more characters than these of one report. */
    public static final int LIMIT = 64 * 1024;

    /** Reports on a copy as its agent's store has it, with its status cut down to so many characters. */
    public static Receipt of(
            ObjectKey key, String seal, boolean isMet, Copy copy, @Nullable Run run, String pod, int room) {
        Seen seen = copy.seen();
        return new Receipt(
                key, seal, isMet, copy.progress().problem(), seen == null ? null : reduce(seen, room), run, pod);
    }

    private static Seen reduce(Seen seen, int room) {
        Seen.Shape shape = seen.shape();
        Seen.Condition condition = seen.condition();
        Seen.Stamp stamp = seen.stamp();
        return seen(
                seen.source(),
                new Seen.Shape("", shape.hash(), shape.removal(), Document.EMPTY, shape.isDeleting()),
                new Seen.Condition(
                        cut(condition.status(), room),
                        condition.replicas(),
                        condition.isObserved(),
                        condition.waitsFor() == null ? null : Text.oneLine(condition.waitsFor())),
                new Seen.Stamp(stamp.count(), stamp.sourceUid(), cut(stamp.tags(), LIMIT / 8)),
                seen.statusTime());
    }

    private static Seen seen(
            ObjectKey source, Seen.Shape shape, Seen.Condition condition, Seen.Stamp stamp, long statusTime) {
        return new Seen(source, "", shape, List.of(), condition, stamp, statusTime);
    }

    /** The largest fields go first. */
    private static Document cut(Document document, int room) {
        Document rest = document;
        while (rest.text().length() > room && !rest.isEmpty()) {
            ObjectNode fields = rest.tree();
            fields.propertyStream()
                    .max(Comparator.comparingInt(
                            field -> Json.write(field.getValue()).length()))
                    .ifPresent(largest -> fields.remove(largest.getKey()));
            rest = Document.of(fields);
        }
        return rest;
    }

    /** What stands for a report that cannot be used. */
    static Receipt unreadable(Letter letter) {
        Problem problem = new Problem(
                Reason.REJECTED, "the agent's report on it is not JSON, or is over " + LIMIT / 1024 + " KiB");
        return new Receipt(letter.key(), letter.seal(), false, problem, null, null, "");
    }

    /** The source is the hub's own knowledge wherever it has any. */
    static Receipt read(ObjectKey key, ObjectKey source, JsonNode report) {
        JsonNode copy = report.path("copy");
        JsonNode run = report.path("run");
        return new Receipt(
                key,
                report.path("seal").asText(),
                report.path("met").asBoolean(),
                problem(report.path("problem")),
                copy.isObject() ? seen(source, copy) : null,
                run.isObject() && key.is(Kind.JOB)
                        ? new Run(run.path("uid").asText(), Document.of(run.path("end")))
                        : null,
                Text.oneLine(report.path("pod").asText()));
    }

    private static Seen seen(ObjectKey source, JsonNode copy) {
        return seen(
                source,
                new Seen.Shape(
                        "",
                        copy.path("hash").asText(),
                        Removal.parse(copy.path("removal").asText()),
                        Document.EMPTY,
                        copy.path("deleting").asBoolean()),
                new Seen.Condition(
                        Document.of(copy.path("status")),
                        Math.max(0, copy.path("replicas").asInt()),
                        copy.path("observed").asBoolean(),
                        copy.has("waitsFor")
                                ? Text.oneLine(copy.path("waitsFor").asText())
                                : null),
                new Seen.Stamp(
                        copy.path("count").asLong(), copy.path("sourceUid").asText(), Document.of(copy.path("tags"))),
                copy.path("statusTime").asLong());
    }

    /** A reason that only a later agent knows is shown as a refusal. */
    static @Nullable Problem problem(JsonNode problem) {
        return problem.isObject()
                ? new Problem(
                        Reason.parse(problem.path("reason").asText()).orElse(Reason.REJECTED),
                        problem.path("message").asText())
                : null;
    }

    static ObjectNode write(@Nullable Problem problem) {
        return problem == null
                ? Json.object()
                : Json.object().put("reason", problem.reason().word()).put("message", problem.message());
    }

    ObjectNode write() {
        ObjectNode report = Json.object()
                .put("seal", seal)
                .put("met", isMet)
                .put("pod", pod)
                .set("problem", write(problem));
        if (seen != null) {
            ObjectNode copy = Json.object()
                    .put("hash", seen.shape().hash())
                    .put("removal", seen.shape().removal().word())
                    .put("deleting", seen.shape().isDeleting())
                    .put("replicas", seen.condition().replicas())
                    .put("observed", seen.condition().isObserved())
                    .put("waitsFor", seen.condition().waitsFor())
                    .put("statusTime", seen.statusTime())
                    .put("count", seen.stamp().count())
                    .put("sourceUid", seen.stamp().sourceUid());
            copy.set("status", seen.condition().status().tree());
            copy.set("tags", seen.stamp().tags().tree());
            report.set("copy", Ids.trimmed(copy));
        }
        if (run != null) {
            report.putObject("run").put("uid", run.uid()).set("end", run.end().tree());
        }
        return Ids.trimmed(report);
    }

    /** As the hub's side will read it from the status of this letter's work. */
    public Receipt asRead(Letter letter) {
        return read(key, letter.source(), write());
    }

    /** As it is told of where no work of the mailbox has its letter. */
    public Receipt asStray() {
        return new Receipt(key, "", false, problem, seen, run, "");
    }

    /** Whether the two say the same of the order, whatever they say of the copy's status. */
    boolean agreesWith(@Nullable Receipt other) {
        return other != null
                && seal.equals(other.seal)
                && isMet == other.isMet
                && Objects.equals(problem, other.problem)
                && Objects.equals(run, other.run)
                && Objects.equals(stamp(), other.stamp());
    }

    private Seen.@Nullable Stamp stamp() {
        return seen == null ? null : seen.stamp();
    }
}
