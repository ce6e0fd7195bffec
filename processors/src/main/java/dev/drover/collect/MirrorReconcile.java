package dev.drover.collect;

import dev.drover.collect.rules.CollectProblems;
import dev.drover.collect.rules.MirrorFormat;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.collect.rules.MirrorPlanner;
import dev.drover.collect.rules.Original;
import dev.drover.core.HubObject;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.SecretMask;
import dev.drover.hub.HubReader;
import dev.drover.hub.StatusWriter;
import dev.drover.kube.ClientExceptions;
import dev.drover.spi.HubWrite;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One reconcile of one mirror, from the reads to the outcome. Its exchange calls the steps in order, one at a time. */
final class MirrorReconcile {
    private final CollectContext context;
    private final MirrorQuota quota;
    private final EdgeCollection collection;
    private final MirrorKey key;
    private final MirrorOutcome.Inputs inputs;

    private Original original = new Original.Unwanted();
    private Optional<HubObject> stored = Optional.empty();
    private HubWrite write = new HubWrite.None();
    private Optional<Problem> problem = Optional.empty();
    private Optional<Long> refusedBytes = Optional.empty();
    private String mirrorVersion;
    private boolean mustRetry;

    MirrorReconcile(CollectionIndex index, EdgeCollection collection, MirrorKey key, MirrorOutcome.Inputs inputs) {
        this.context = index.context();
        this.quota = index.quota();
        this.collection = collection;
        this.key = key;
        this.inputs = inputs;
        this.mirrorVersion = versionOf(context.hub().get(key.mirror()));
    }

    private static String versionOf(Optional<HubObject> object) {
        return object.map(HubObject::resourceVersion).orElse("");
    }

    /** Reads the original from its edge, unless no rule names it, or it could have no mirror whatever it holds. */
    CompletableFuture<Void> readOriginal() {
        if (inputs.demand().isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        Optional<Problem> refusal =
                key.hasValidName() ? quota.limitsOf(key).refusal(0) : Optional.of(CollectProblems.NAME_TOO_LONG);
        if (refusal.isPresent() && !inputs.sighting().rules().isEmpty()) {
            original = new Original.Unknown(refusal);
            refusedBytes = key.hasValidName() ? Optional.of(0L) : Optional.empty();
            return CompletableFuture.completedFuture(null);
        }
        return new OriginalReader(context)
                .read(key, inputs.demand())
                .thenAccept(read -> original = read)
                .exceptionally(failure -> {
                    leaveForRetry(Optional.of(CollectProblems.unreadable(
                            ClientExceptions.code(failure), ClientExceptions.describe(failure))));
                    return null;
                });
    }

    /** Reads the mirror from the hub's API server, since the hub's cache holds only its metadata. */
    CompletableFuture<Void> readMirror(HubReader hub) {
        if (original instanceof Original.Unwanted && !collection.mayDelete()) {
            leaveForRetry(Optional.empty());
        }
        if (original instanceof Original.Unknown) {
            return CompletableFuture.completedFuture(null);
        }
        return hub.readEach(key.mirror().kind(), Set.of(key.mirror()), found -> stored = Optional.of(found))
                .thenRun(() -> {
                    mirrorVersion = versionOf(stored);
                    countStored();
                })
                .exceptionally(failure -> {
                    String cause = "the hub cannot read the mirror: " + ClientExceptions.describe(failure);
                    leaveForRetry(Optional.of(CollectProblems.of(ProblemReason.HELD, cause)));
                    return null;
                });
    }

    private void leaveForRetry(Optional<Problem> cause) {
        original = new Original.Unknown(cause);
        mustRetry = true;
    }

    private void countStored() {
        quota.record(
                key,
                stored.filter(context.format()::owns)
                        .map(mirror -> MirrorFormat.sizeOf(mirror.content().tree())));
    }

    /** Plans the next write, and reserves the room that it takes. */
    HubWrite plan() {
        Optional<HubObject> namespace = context.hub().get(MirrorKey.namespaceOf(key.edge()));
        MirrorPlanner.Plan plan = new MirrorPlanner(context.format(), context.isObserving())
                .plan(key, original, new MirrorPlanner.Place(stored, namespace, quota.limitsOf(key)));
        write = plan.write();
        problem = plan.problem();
        mustRetry |= write instanceof HubWrite.Wait;
        if (original instanceof Original.Wanted wanted) {
            if (storesMirror()) {
                problem = quota.reserve(key, wanted.bytes());
                write = problem.isPresent() ? new HubWrite.None() : write;
            }
            refusedBytes = problem.filter(CollectProblems::isOfLimit).map(limit -> wanted.bytes());
        }
        return write;
    }

    private boolean storesMirror() {
        return write instanceof HubWrite.Patch
                || (write instanceof HubWrite.Create create && create.key().equals(key.mirror()));
    }

    /** Takes the hub's answer to the write. Returns the problem if the hub has refused it, and did not so before. */
    Optional<Problem> recordResult(StatusWriter.Result result) {
        if (result.outcome() != StatusWriter.Outcome.WRITTEN) {
            countStored();
            mustRetry = true;
            if (result.outcome() != StatusWriter.Outcome.STALE) {
                String cause = "the hub refused a write: " + withoutValues(result.detail());
                problem = Optional.of(CollectProblems.of(ProblemReason.REJECTED, cause));
            }
        } else if (storesMirror()) {
            mirrorVersion = result.detail();
        } else if (original instanceof Original.Unwanted) {
            mirrorVersion = "";
            quota.record(key, Optional.empty());
        } else {
            mustRetry = true; // The write has only made way for the mirror.
        }
        return problem.equals(collection.outcomeOf(key).flatMap(MirrorOutcome::problem)) ? Optional.empty() : problem;
    }

    /** An admission policy of the hub may quote the mirror, as it is or as it would be. */
    private String withoutValues(String message) {
        String masked = original instanceof Original.Wanted wanted
                ? SecretMask.apply(message, key.mirror(), wanted.mirror())
                : message;
        return stored.map(mirror -> SecretMask.apply(masked, key.mirror(), mirror.content()))
                .orElse(masked);
    }

    /** Records the outcome, and returns whether the mirror must be reconciled again though nothing changes. */
    boolean finish() {
        collection.record(key, new MirrorOutcome(inputs, mirrorVersion, problem, refusedBytes, mustRetry));
        return mustRetry;
    }

    MirrorKey key() {
        return key;
    }
}
