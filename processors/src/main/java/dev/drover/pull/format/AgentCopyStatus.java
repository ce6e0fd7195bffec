package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.ObservedCopy.Provenance;
import dev.drover.core.copy.ObservedCopy.SpecDigest;
import dev.drover.core.copy.ObservedCopy.StatusDigest;
import dev.drover.core.team.Teams;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.state.CopyState;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An agent's report on one copy. It is a stored format, and comes from a party that the hub trusts less than itself.
 *
 * @param digest of the manifest that the agent applies; empty if it has none for this copy
 * @param isInSync whether the edge matches that manifest. If not, and with no problem, the copy is held or on its way
 * @param observed null if the edge has no such copy. It has no UID, version or owned fields, so edges can share it
 * @param podDiagnosis why the worst pod waits or last exited, if that has been read
 */
public record AgentCopyStatus(
        ObjectKey key,
        String digest,
        boolean isInSync,
        @Nullable Problem problem,
        @Nullable ObservedCopy observed,
        @Nullable JobRun run,
        String podDiagnosis) {
    /** The hub reads no report that is longer. */
    public static final int MAX_CHARS = 64 * 1024;

    /** About what the names of a report's fields, and its short values, add to its size. */
    private static final int FIELD_CHARS = 256;

    /** Reports on a copy as the agent's cache has it, with its status cut down to {@code maxChars}. */
    public static AgentCopyStatus of(
            ObjectKey key,
            String digest,
            boolean isInSync,
            CopyState copy,
            @Nullable JobRun run,
            String podDiagnosis,
            int maxChars) {
        ObservedCopy observed = copy.observed();
        ObservedCopy reduced = observed == null ? null : reduce(observed, maxChars);
        return new AgentCopyStatus(key, digest, isInSync, copy.delivery().problem(), reduced, run, podDiagnosis);
    }

    private static ObservedCopy reduce(ObservedCopy observed, int maxChars) {
        SpecDigest spec = observed.spec();
        StatusDigest status = observed.statusDigest();
        Provenance provenance = observed.provenance();
        String reason = status.notReadyReason() == null ? null : MessageText.oneLine(status.notReadyReason());
        CanonicalJson metadata = reduceMetadata(provenance.metadata());
        return new ObservedCopy(
                observed.source(),
                "",
                new SpecDigest("", spec.hash(), spec.deletionPolicy(), CanonicalJson.EMPTY, spec.isDeleting()),
                List.of(),
                new StatusDigest(truncate(status.status(), maxChars), status.replicas(), status.isObserved(), reason),
                new Provenance(provenance.count(), provenance.sourceUid(), metadata),
                observed.statusTime());
    }

    /** However many labels a copy has, the hub must learn whose it is, and under which role a team wrote it. */
    private static CanonicalJson reduceMetadata(CanonicalJson metadata) {
        if (metadata.text().length() <= MAX_CHARS / 8) {
            return metadata;
        }
        ObjectNode essential = metadata.tree();
        essential
                .withObjectProperty("metadata")
                .retain("annotations")
                .withObjectProperty("annotations")
                .retain(Ownership.POLICIES, Teams.ROLE_ANNOTATION);
        return truncate(CanonicalJson.of(essential), MAX_CHARS / 2);
    }

    /** Removes the largest fields until the document fits. */
    private static CanonicalJson truncate(CanonicalJson document, int maxChars) {
        CanonicalJson rest = document;
        while (rest.text().length() > maxChars && !rest.isEmpty()) {
            ObjectNode fields = rest.tree();
            fields.propertyStream()
                    .max(Comparator.comparingInt(
                            field -> Json.write(field.getValue()).length()))
                    .ifPresent(largest -> fields.remove(largest.getKey()));
            rest = CanonicalJson.of(fields);
        }
        return rest;
    }

    /** The report that replaces one which the hub cannot parse. */
    public static AgentCopyStatus unreadable(ObjectKey key, String digest) {
        String message = "the agent's report on it is not JSON, or is over " + MAX_CHARS / 1024 + " KiB";
        Problem problem = new Problem(ProblemReason.REJECTED, message);
        return new AgentCopyStatus(key, digest, false, problem, null, null, "");
    }

    /** The caller gives the source, so that the hub's own knowledge wins over the agent's. */
    static AgentCopyStatus read(ObjectKey key, ObjectKey source, JsonNode report) {
        JsonNode copy = report.path("copy");
        JsonNode run = report.path("run");
        return new AgentCopyStatus(
                key,
                report.path("seal").asText(),
                report.path("met").asBoolean(),
                problem(report.path("problem")),
                copy.isObject() ? readObserved(source, copy) : null,
                run.isObject() && key.is(Kind.JOB)
                        ? new JobRun(run.path("uid").asText(), CanonicalJson.of(run.path("end")))
                        : null,
                MessageText.oneLine(report.path("pod").asText()));
    }

    /** Reads what {@link #toNamedJson} writes. Empty if the report names no possible object. */
    public static Optional<AgentCopyStatus> readNamed(JsonNode report) {
        return key(report, "object").map(key -> read(key, key(report, "source").orElse(key), report));
    }

    /**
     * As {@link #readNamed}, for a caller that takes only reports on copies that it has sent. Their names may have any
     * length, since Kubernetes does not limit that of a Role's.
     */
    public static Optional<AgentCopyStatus> readWithLongName(JsonNode report) {
        return ObjectKey.parse(Json.text(report, "object"))
                .filter(MailboxCodecs::isWellFormed)
                .map(key -> read(key, key(report, "source").orElse(key), report));
    }

    private static Optional<ObjectKey> key(JsonNode report, String field) {
        return ObjectKey.parse(report.path(field).asText()).filter(MailboxCodecs::isPossible);
    }

    /** This report with the names of its copy and its hub object, for where no ManifestWork gives those. */
    public ObjectNode toNamedJson() {
        ObjectNode report = write().put("object", key.id());
        return observed == null
                ? report
                : report.put("source", observed.source().id());
    }

    /** This report with another counter and status time, in which edges differ that have the same copy. */
    public AgentCopyStatus withTimes(long count, long statusTime) {
        if (observed == null) {
            return this;
        }
        Provenance last = observed.provenance();
        return with(
                observed.source(),
                observed.spec(),
                observed.statusDigest(),
                new Provenance(count, last.sourceUid(), last.metadata()),
                statusTime);
    }

    /** This report with the hub's own knowledge of the copy's hub object. */
    public AgentCopyStatus withSource(ObjectKey source) {
        return observed == null || observed.source().equals(source)
                ? this
                : with(source, observed.spec(), observed.statusDigest(), observed.provenance(), observed.statusTime());
    }

    private AgentCopyStatus with(
            ObjectKey source, SpecDigest spec, StatusDigest status, Provenance provenance, long statusTime) {
        ObservedCopy next = new ObservedCopy(source, "", spec, List.of(), status, provenance, statusTime);
        return new AgentCopyStatus(key, digest, isInSync, problem, next, run, podDiagnosis);
    }

    /** This report with each part that other edges may have alike stored once. */
    public AgentCopyStatus interned(ValueInterner values) {
        AgentCopyStatus named = new AgentCopyStatus(
                values.intern(key), values.intern(digest), isInSync, problem, null, run, podDiagnosis);
        return observed == null
                ? named
                : named.with(
                        values.intern(observed.source()),
                        values.intern(observed.spec()),
                        values.intern(observed.statusDigest()),
                        values.intern(observed.provenance()),
                        observed.statusTime());
    }

    /** About how many characters this report has as JSON. */
    public int size() {
        int ofCopy = observed == null
                ? 0
                : observed.statusDigest().status().text().length()
                        + observed.provenance().metadata().text().length()
                        + observed.provenance().sourceUid().length()
                        + observed.spec().hash().length();
        int ofRun =
                run == null ? 0 : run.uid().length() + run.finalStatus().text().length();
        int ofProblem = problem == null ? 0 : problem.message().length();
        return FIELD_CHARS + digest.length() + podDiagnosis.length() + ofCopy + ofRun + ofProblem;
    }

    private static ObservedCopy readObserved(ObjectKey source, JsonNode copy) {
        DeletionPolicy removal = DeletionPolicy.parse(Json.text(copy, "removal"));
        boolean isDeleting = copy.path("deleting").asBoolean();
        SpecDigest spec = new SpecDigest("", Json.text(copy, "hash"), removal, CanonicalJson.EMPTY, isDeleting);
        int replicas = Math.max(0, copy.path("replicas").asInt());
        boolean isObserved = copy.path("observed").asBoolean();
        String reason = copy.has("waitsFor") ? MessageText.oneLine(Json.text(copy, "waitsFor")) : null;
        StatusDigest status = new StatusDigest(CanonicalJson.of(copy.path("status")), replicas, isObserved, reason);
        CanonicalJson tags = CanonicalJson.of(copy.path("tags"));
        Provenance provenance = new Provenance(copy.path("count").asLong(), Json.text(copy, "sourceUid"), tags);
        long statusTime = copy.path("statusTime").asLong();
        return new ObservedCopy(source, "", spec, List.of(), status, provenance, statusTime);
    }

    /** A reason that only a newer agent knows is shown as Rejected. */
    static @Nullable Problem problem(JsonNode problem) {
        Optional<ProblemReason> reason = ProblemReason.parse(Json.text(problem, "reason"));
        String message = Json.text(problem, "message");
        return problem.isObject() ? new Problem(reason.orElse(ProblemReason.REJECTED), message) : null;
    }

    static ObjectNode write(@Nullable Problem problem) {
        return problem == null
                ? Json.object()
                : Json.object().put("reason", problem.reason().text()).put("message", problem.message());
    }

    ObjectNode write() {
        ObjectNode report = Json.object()
                .put("seal", digest)
                .put("met", isInSync)
                .put("pod", podDiagnosis)
                .set("problem", write(problem));
        if (observed != null) {
            ObjectNode copy = Json.object()
                    .put("hash", observed.spec().hash())
                    .put("removal", observed.spec().deletionPolicy().apiValue())
                    .put("deleting", observed.spec().isDeleting())
                    .put("replicas", observed.statusDigest().replicas())
                    .put("observed", observed.statusDigest().isObserved())
                    .put("waitsFor", observed.statusDigest().notReadyReason())
                    .put("statusTime", observed.statusTime())
                    .put("count", observed.provenance().count())
                    .put("sourceUid", observed.provenance().sourceUid());
            copy.set("status", observed.statusDigest().status().tree());
            copy.set("tags", observed.provenance().metadata().tree());
            report.set("copy", MailboxCodecs.withoutEmptyFields(copy));
        }
        if (run != null) {
            ObjectNode finalStatus = run.finalStatus().tree();
            report.putObject("run").put("uid", run.uid()).set("end", finalStatus);
        }
        return MailboxCodecs.withoutEmptyFields(report);
    }

    /** This report as the hub will read it from the status of the manifest's ManifestWork. */
    public AgentCopyStatus asRead(WorkManifest manifest) {
        return read(key, manifest.source(), write());
    }

    /** This report as the Lease carries it, for a copy that no ManifestWork lists. */
    public AgentCopyStatus asUnlisted() {
        return new AgentCopyStatus(key, "", false, problem, observed, run, "");
    }

    /** Whether both reports give the same result of the delivery, whatever they say of the copy's own status. */
    public boolean hasSameOutcomeAs(@Nullable AgentCopyStatus other) {
        return other != null
                && digest.equals(other.digest)
                && isInSync == other.isInSync
                && Objects.equals(problem, other.problem)
                && Objects.equals(run, other.run)
                && Objects.equals(provenance(), other.provenance());
    }

    private @Nullable Provenance provenance() {
        return observed == null ? null : observed.provenance();
    }
}
