package dev.drover.delivery.rules;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.SyncOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds the order and the sight for one decision. By default a policy wants a copy that the edge lacks. */
final class PlannerCaseBuilder {
    private final String id;
    private final Set<PlannerInput.Flag> notes = new HashSet<>();
    private SyncOptions options = Fixtures.REFUSE;
    private DesiredState.Origin origin = Fixtures.ORIGIN;
    private ObservedCopy copy;
    private RequestOutcome previous;
    private JobRun run;

    PlannerCaseBuilder(String id) {
        this.id = id;
    }

    PlannerCaseBuilder terms(DeletionPolicy removal, boolean isCreateOnly) {
        options = new SyncOptions(false, removal, isCreateOnly, false);
        return this;
    }

    PlannerCaseBuilder origin(DesiredState.Origin next) {
        origin = next;
        return this;
    }

    /** The hash {@code new} is the order's. */
    PlannerCaseBuilder holding(String hash, String sourceUid) {
        ObservedCopy.SpecDigest shape = new ObservedCopy.SpecDigest(
                "u", hash, DeletionPolicy.DELETE, CanonicalJson.of(yaml("f:data: {f:a: [true]}")), false);
        copy = new ObservedCopy(
                key(id),
                "7",
                shape,
                List.of(),
                ObservedCopy.StatusDigest.NONE,
                new ObservedCopy.Provenance(1, sourceUid, Fixtures.TAGS),
                0);
        return this;
    }

    PlannerCaseBuilder after(RequestOutcome outcome) {
        previous = outcome;
        return this;
    }

    PlannerCaseBuilder finding(String metadata) {
        return after(new RequestOutcome.Found(
                CanonicalJson.of(object(id, "metadata: {uid: u, resourceVersion: '7', " + metadata + "}"))));
    }

    PlannerCaseBuilder run(String uid, String status) {
        run = JobRun.of(uid, yaml(status));
        return this;
    }

    PlannerCaseBuilder intent(String uid) {
        run = new JobRun(uid, CanonicalJson.EMPTY, "42");
        return this;
    }

    PlannerCaseBuilder noting(PlannerInput.Flag note) {
        notes.add(note);
        return this;
    }

    DesiredState.Put put() {
        return new DesiredState.Put(CanonicalJson.of(yaml("data: {a: b}")), "new", options, origin, "v1", false, true);
    }

    Action decide() {
        return decide(put());
    }

    Action decide(DesiredState desired) {
        return new ActionPlanner(Fixtures.HUB_ID)
                .decide(
                        key(id),
                        desired,
                        new PlannerInput(null, copy, previous, List.of(), run, notes, EdgeFeedback.NONE));
    }
}
