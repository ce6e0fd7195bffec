package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.RolloutWait;
import dev.drover.status.rules.TopProblems;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds the Kubernetes Event for a hub object's first problem, and reads what a stored one has announced. */
public final class ObjectEvents {
    /** The label with the problem's reason. A start lists the Events that have it, and reads only their metadata. */
    public static final String REASON_LABEL = "drover.dev/problem";

    /** The annotation with the UID of the object. */
    private static final String OBJECT_UID = "drover.dev/object-uid";

    /** The default of the API server's {@code --event-ttl}. */
    private static final Duration EVENT_TTL = Duration.ofHours(1);

    /** The reasons whose messages can quote a server or a user's route. */
    private static final Set<ProblemReason> QUOTING = Set.of(
            ProblemReason.REJECTED, ProblemReason.FORBIDDEN, ProblemReason.RENDER_FAILED, ProblemReason.UNREACHABLE);

    private static final String WITHHELD =
            "the cause is withheld, since it may quote the Secret; the policy's status has it, with values masked";

    /** The reasons whose messages name the policy, the overrides or the other edges of whoever sends the copy. */
    private static final Set<ProblemReason> ABOUT_THE_POLICY = Set.of(ProblemReason.HELD, ProblemReason.RENDER_FAILED);

    private static final String ADMINS_COPY = "an admin's policy sends this copy, and its status has the cause";

    /** Identifies an object. It has the Events' namespace, so an Event in one namespace says nothing of another. */
    public record Subject(String namespace, String uid) {
        public static Subject of(HubObject object) {
            return new Subject(KubernetesEvent.namespaceFor(object.key()), object.uid());
        }
    }

    /** What an Event has announced. */
    public record Announcement(Subject subject, ProblemReason reason, Instant created) {}

    private ObjectEvents() {}

    /**
     * The Event for the first of an object's problems.
     *
     * @param statuses those of the object's policies, which may say why its pods are not ready
     * @param isAdminsInTeamNamespace whether a team reads the Event, and an admin's policy sends the problem's copy
     * @param since when the problem began. It makes the Event's name, so that sending the Event twice stores it once
     */
    public static KubernetesEvent event(
            HubObject object,
            ObjectProblems problems,
            List<JsonNode> statuses,
            boolean isAdminsInTeamNamespace,
            Instant since,
            Instant now) {
        ProblemEntry first = problems.first().orElseThrow();
        Problem problem = first.problem();
        String reason = problem.reason().text();
        int others = problems.edgesWith(problem.reason()).size() - 1;
        String edges = first.edge() + (others == 0 ? "" : " and " + others + " other edge" + (others > 1 ? "s" : ""));
        boolean isHidden = isAdminsInTeamNamespace && ABOUT_THE_POLICY.contains(problem.reason());
        String message = "On " + edges + ": " + (isHidden ? ADMINS_COPY : cause(object.key(), first, statuses));
        boolean awaitsTurn =
                problem.reason() == ProblemReason.HELD && problem.message().contains(RolloutWait.HOLDER);
        ObjectNode event = KubernetesEvent.body(object, !awaitsTurn, reason, message, now);
        ObjectNode metadata = event.withObjectProperty("metadata");
        metadata.putObject("labels").put(REASON_LABEL, reason);
        metadata.putObject("annotations").put(OBJECT_UID, object.uid());
        return KubernetesEvent.named(object.key(), event, String.join(" ", object.uid(), reason, since.toString()));
    }

    /** More people may read Events than Secrets, and masking cannot recognise every form of a Secret's value. */
    private static String cause(ObjectKey object, ProblemEntry entry, List<JsonNode> statuses) {
        if (object.is(Kind.SECRET) && QUOTING.contains(entry.problem().reason())) {
            return WITHHELD;
        }
        return statuses.stream()
                .map(status -> ListedProblems.withWorstPod(entry, status))
                .filter(listed -> !listed.equals(entry))
                .findFirst()
                .orElse(entry)
                .problem()
                .message();
    }

    /** Empty unless the metadata is that of an Event for a problem whose reason this version knows. */
    public static Optional<Announcement> read(JsonNode metadata) {
        Subject subject = new Subject(
                metadata.path("namespace").asText(),
                metadata.path("annotations").path(OBJECT_UID).asText());
        Instant created = Conditions.parseTime(
                        metadata.path("creationTimestamp").asText())
                .orElse(Instant.EPOCH);
        return ProblemReason.parse(metadata.path("labels").path(REASON_LABEL).asText())
                .map(reason -> new Announcement(subject, reason, created));
    }

    /**
     * Whether a problem that a start finds without an Event is so old that its Event has expired: for an hour, the
     * object has not been edited, and one of its policies has shown a problem without a change of its condition Ready.
     *
     * @param statuses those of the object's policies, in the form of a Propagation's
     */
    public static boolean hasOutlivedItsEvent(
            HubObject object, ProblemEntry problem, List<JsonNode> statuses, Instant now) {
        Instant limit = now.minus(EVENT_TTL);
        JsonNode metadata = object.at("/metadata");
        Stream<JsonNode> edits = Stream.concat(
                Stream.of(metadata.path("creationTimestamp")),
                metadata.path("managedFields").valueStream().map(manager -> manager.path("time")));
        return edits.allMatch(time -> isBefore(time, limit))
                && statuses.stream().anyMatch(status -> {
                    JsonNode ready = Conditions.find(status, "Ready");
                    boolean isShort = status.path("problems").size() < TopProblems.LIMIT;
                    return isBefore(ready.path(Conditions.SINCE), limit)
                            && (!TopProblems.messageIn(status, problem).isEmpty()
                                    || (!isShort && Conditions.isFalse(ready)));
                });
    }

    private static boolean isBefore(JsonNode time, Instant limit) {
        return Conditions.parseTime(time.asText()).filter(limit::isAfter).isPresent();
    }
}
