package dev.drover.edge;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.Reply;
import dev.drover.model.Document;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.ObjectLimits;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.SecretMask;
import dev.drover.plan.Action;
import dev.drover.plan.ClientSideMerge;
import dev.drover.plan.Outcome;
import dev.drover.store.Copies;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads an edge's answer to a call. */
final class Outcomes {
    /** How API servers and CRD rules say that a field cannot change. Any other refusal is no reason to delete. */
    private static final Pattern IMMUTABLE = Pattern.compile("(?i)immutable|oldSelf|updates to .* (are|is) forbidden"
            + "|(may not|cannot|can't) (be )?(change|update|modif)");

    /** How an apply, and any other write, is refused for a field that the server's schema lacks. */
    private static final Pattern UNKNOWN_FIELD = Pattern.compile("field not declared in schema|unknown field \"");

    /** All that an API server says, with a 422, of a JSON patch whose {@code test} fails. */
    private static final String FAILED_TEST = "the server rejected our request due to an error in our request";

    private static final Pattern NESTED_FIELD = Pattern.compile("spec(\\.\\w+(\\[\\d+])?){2,}");
    private static final Pattern QUOTED_PATCH =
            Pattern.compile("^.{0,400}?patch: Invalid value: \"(?:[^\"\\\\]++|\\\\.)*+\": ");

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
        if (reply.isConflict() || fields.contains("metadata.uid") || hasFailedTest(call, reply)) {
            return call instanceof Action.Create ? new Outcome.NameTaken() : new Outcome.Stale();
        }
        String message = message(key, call, reply);
        if (reply.isOutage()) {
            Problem problem = new Problem(Reason.UNREACHABLE, message);
            boolean wasTurnedAway = !reply.wasSent() || reply.code() == 401 || reply.code() == 429;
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
        Problem problem = new Problem(reply.code() == 403 ? Reason.FORBIDDEN : Reason.REJECTED, message);
        if (sent(call).filter(put -> put.terms().omitsUnknownFields()).isPresent()
                && UNKNOWN_FIELD.matcher(words(reply)).find()) {
            return new Outcome.Unrecognised(problem);
        }
        List<String> obstructing = obstructing(call, reply);
        return obstructing.isEmpty() ? new Outcome.Refused(problem, fields) : new Outcome.Obstructed(obstructing);
    }

    private static boolean hasFailedTest(Action.Call call, Reply reply) {
        ClientSideMerge merge = call instanceof Action.Update update ? update.merge() : null;
        boolean hasTests = call instanceof Action.Mark || (merge != null && merge.isBusy());
        return hasTests && reply.code() == 422 && reply.message().equals(FAILED_TEST);
    }

    /**
     * The refused fields that an apply did not send, in maps that it did send, as a defaulted {@code rollingUpdate} is
     * beside the strategy {@code Recreate}. A whole {@code spec} is no such map: others own too much of it.
     */
    private static List<String> obstructing(Action.Call call, Reply reply) {
        if (!(call instanceof Action.Update update) || update.merge() != null) {
            return List.of();
        }
        JsonNode render = update.put().body().tree();
        return reply.json()
                .at("/details/causes")
                .valueStream()
                .filter(cause -> cause.path("reason").asText().matches("FieldValue(Forbidden|Invalid)"))
                .map(cause -> cause.path("field").asText())
                .filter(field -> NESTED_FIELD.matcher(field).matches())
                .map(field -> JsonPointer.compile("/" + field.replace("]", "").replaceAll("[.\\[]", "/")))
                .filter(field ->
                        render.at(field.head()).isObject() && render.at(field).isMissingNode())
                .map(JsonPointer::toString)
                .toList();
    }

    private static Optional<Order.Put> sent(Action.Call call) {
        if (call instanceof Action.Create create) {
            return Optional.of(create.put());
        }
        if (call instanceof Action.Update update) {
            return Optional.of(update.put());
        }
        return call instanceof Action.Vet vet ? Optional.of(vet.put()) : Optional.empty();
    }

    /** The server's message, without the whole object, which it quotes when it cannot decode the result of a patch. */
    private static String words(Reply reply) {
        return QUOTED_PATCH.matcher(reply.message()).replaceFirst("");
    }

    /** An object that is only being adopted is not yet Drover's to delete. */
    private static boolean callsForRecreate(Action.Call call, Reply reply) {
        return call instanceof Action.Update update
                && update.put().origin().recreates()
                && !update.isAdoption()
                && reply.code() == 422
                && IMMUTABLE.matcher(words(reply)).find();
    }

    private static Outcome success(Action.Call call, Reply reply) {
        if (call instanceof Action.Inspect) {
            return found(reply.json());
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

    /** No write may be worked out from an object that has not been read whole. */
    private static Outcome found(JsonNode object) {
        return ObjectLimits.Part.CONTENT
                .excessIn(object)
                .<Outcome>map(excess -> new Outcome.Refused(
                        new Problem(Reason.CONFLICT, "the object of this name on the edge " + excess), List.of()))
                .orElseGet(() -> new Outcome.Found(Document.of(object)));
    }

    private static String message(ObjectKey key, Action.Call call, Reply reply) {
        Optional<Order.Put> put = sent(call);
        if (put.isPresent()) {
            return SecretMask.apply(words(reply), key, put.get().body());
        }
        boolean mayQuoteUnknownValues = key.is(Kind.SECRET) && !reply.isOutage() && !(call instanceof Action.Inspect);
        return mayQuoteUnknownValues
                ? "the edge answered " + reply + "; its words are withheld, since they may quote the Secret"
                : reply.message();
    }
}
