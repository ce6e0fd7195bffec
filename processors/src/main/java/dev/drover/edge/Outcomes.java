package dev.drover.edge;

import dev.drover.kube.Reply;
import dev.drover.model.Document;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.SecretMask;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import dev.drover.store.Copies;
import java.util.List;
import java.util.regex.Pattern;

/** Reads an edge's answer to a call. */
final class Outcomes {
    /** How API servers and CRD rules say that a field cannot change. Any other refusal is no reason to delete. */
    private static final Pattern IMMUTABLE = Pattern.compile("(?i)immutable|oldSelf|updates to .* (are|is) forbidden"
            + "|(may not|cannot|can't) (be )?(change|update|modif)");

    private Outcomes() {}

    static Outcome read(ObjectKey key, Action.Call call, Reply reply) {
        // The edge checks an object before it looks at whether the name is free.
        if (call instanceof Action.Vet && (reply.isOk() || reply.isConflict())) {
            return new Outcome.Vetted();
        }
        if (reply.isOk()) {
            return success(call, reply);
        }
        if (reply.isAbsent(key)) {
            return call instanceof Action.Inspect ? new Outcome.Absent() : new Outcome.Stale();
        }
        List<String> fields = reply.json().at("/details/causes").findValuesAsText("field");
        if (reply.isConflict() || fields.contains("metadata.uid")) {
            return call instanceof Action.Create ? new Outcome.NameTaken() : new Outcome.Stale();
        }
        String message = message(key, call, reply);
        if (reply.isOutage()) {
            Problem problem = new Problem(Reason.UNREACHABLE, message);
            boolean wasTurnedAway = reply.code() == 401 || reply.code() == 429;
            return wasTurnedAway ? new Outcome.Lacking(Action.Need.EDGE, problem) : new Outcome.Unanswered(problem);
        }
        if (callsForRecreate(call, reply)) {
            return new Outcome.Immutable();
        }
        if (reply.isNotFound()) {
            return reply.isAbsent(ObjectKey.ofNamespace(key.namespace()))
                    ? new Outcome.Lacking(Action.Need.NAMESPACE, new Problem(Reason.REJECTED, message))
                    : new Outcome.Lacking(
                            Action.Need.KIND,
                            new Problem(Reason.KIND_MISSING, "the edge does not serve " + key.kind()));
        }
        // An unknown field, or one of the wrong type, is answered with 500. That is a refusal too.
        return new Outcome.Refused(
                new Problem(reply.code() == 403 ? Reason.FORBIDDEN : Reason.REJECTED, message), fields);
    }

    /** An object that is only being adopted is not yet Drover's to delete. */
    private static boolean callsForRecreate(Action.Call call, Reply reply) {
        return call instanceof Action.Update update
                && update.put().origin().recreates()
                && !update.isAdoption()
                && reply.code() == 422
                && IMMUTABLE.matcher(reply.message()).find();
    }

    private static Outcome success(Action.Call call, Reply reply) {
        if (call instanceof Action.Inspect) {
            return new Outcome.Found(Document.of(reply.json()));
        }
        if (call instanceof Action.TakeOver takeOver) {
            return new Outcome.TakenOver(takeOver.uid(), reply.resourceVersion());
        }
        // The watch shows a removal as the copy's end, which has no version but comes after the last that was seen.
        if (call instanceof Action.Delete delete) {
            return new Outcome.Written(Copies.versionOf(delete.resourceVersion()) + 1);
        }
        if (call instanceof Action.Release release) {
            return new Outcome.Written(Copies.versionOf(release.resourceVersion()) + 1);
        }
        return new Outcome.Written(Copies.versionOf(reply.resourceVersion()));
    }

    private static String message(ObjectKey key, Action.Call call, Reply reply) {
        if (call instanceof Action.Create create) {
            return SecretMask.apply(reply.message(), key, create.put().body());
        }
        if (call instanceof Action.Update update) {
            return SecretMask.apply(reply.message(), key, update.put().body());
        }
        if (call instanceof Action.Vet vet) {
            return SecretMask.apply(reply.message(), key, vet.put().body());
        }
        boolean mayQuoteUnknownValues = key.is(Kind.SECRET) && !reply.isOutage() && !(call instanceof Action.Inspect);
        return mayQuoteUnknownValues
                ? "the edge answered " + reply + "; its words are withheld, since they may quote the Secret"
                : reply.message();
    }
}
