package dev.drover.edge;

import static dev.drover.core.ProblemReason.FORBIDDEN;
import static dev.drover.core.ProblemReason.REJECTED;
import static dev.drover.core.ProblemReason.UNREACHABLE;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ObjectLimits.Part;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.SecretMask;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.Action.Need;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.RequestOutcome.NoResponse;
import dev.drover.delivery.rules.RequestOutcome.PrerequisiteMissing;
import dev.drover.delivery.rules.RequestOutcome.Refused;
import dev.drover.kube.ApiResponse;
import dev.drover.state.CopyIndex;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Classifies the HTTP response of an edge's API server as a {@link RequestOutcome}, which the planner acts on. */
public final class ResponseClassifier {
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

    private ResponseClassifier() {}

    public static RequestOutcome read(ObjectKey key, Action.Call call, ApiResponse response) {
        // The edge checks an object before it looks at whether the name is free.
        if (call instanceof Action.DryRunCreate && (response.isOk() || response.isConflict())) {
            return new RequestOutcome.DryRunPassed();
        }
        if (response.isOk()) {
            return success(call, response);
        }
        if (response.isAbsent(key)) {
            return call instanceof Action.Get ? new RequestOutcome.Absent() : new RequestOutcome.Stale();
        }
        List<String> fields = response.json().at("/details/causes").findValuesAsText("field");
        if (response.isConflict() || fields.contains("metadata.uid") || hasFailedTest(call, response)) {
            return call instanceof Action.Create ? new RequestOutcome.NameTaken() : new RequestOutcome.Stale();
        }
        String message = message(key, call, response);
        if (response.isOutage()) {
            Problem problem = new Problem(UNREACHABLE, message);
            boolean hadNoEffect = !response.wasSent() || response.code() == 401 || response.code() == 429;
            return hadNoEffect ? new PrerequisiteMissing(Need.EDGE, problem) : new NoResponse(problem);
        }
        if (needsRecreate(call, response)) {
            return new RequestOutcome.Immutable();
        }
        if (response.isNotFound()) {
            Problem unserved = new Problem(ProblemReason.KIND_MISSING, "the edge does not serve " + key.kind());
            return response.isAbsent(ObjectKey.ofNamespace(key.namespace()))
                    ? new PrerequisiteMissing(Need.NAMESPACE, new Problem(REJECTED, message))
                    : new PrerequisiteMissing(Need.KIND, unserved);
        }
        // An unknown field, or one of the wrong type, is answered with 500. That is a refusal too.
        Problem problem = new Problem(response.code() == 403 ? FORBIDDEN : REJECTED, message);
        if (sentCopy(call).filter(put -> put.options().omitsUnknownFields()).isPresent()
                && UNKNOWN_FIELD.matcher(serverMessage(response)).find()) {
            return new RequestOutcome.FieldsUnknown(problem);
        }
        List<String> conflicting = conflictingFields(call, response);
        return conflicting.isEmpty() ? new Refused(problem, fields) : new RequestOutcome.FieldsConflict(conflicting);
    }

    /** A refusal that blames no field of the copy. */
    public static RequestOutcome refused(ProblemReason reason, String message) {
        return new Refused(new Problem(reason, message), List.of());
    }

    private static boolean hasFailedTest(Action.Call call, ApiResponse response) {
        ClientSideMerge merge = call instanceof Action.Update update ? update.merge() : null;
        boolean hasTests = call instanceof Action.PatchAnnotations || (merge != null && merge.isBusy());
        return hasTests && response.code() == 422 && response.message().equals(FAILED_TEST);
    }

    /**
     * The refused fields that an apply did not send, in maps that it did send, as a defaulted {@code rollingUpdate} is
     * beside the strategy {@code Recreate}. A whole {@code spec} is no such map: others own too much of it.
     */
    private static List<String> conflictingFields(Action.Call call, ApiResponse response) {
        if (!(call instanceof Action.Update update) || update.merge() != null) {
            return List.of();
        }
        JsonNode sent = update.put().body().tree();
        JsonNode causes = response.json().at("/details/causes");
        return causes.valueStream()
                .filter(cause -> cause.path("reason").asText().matches("FieldValue(Forbidden|Invalid)"))
                .map(cause -> cause.path("field").asText())
                .filter(field -> NESTED_FIELD.matcher(field).matches())
                .map(field -> JsonPointer.compile("/" + field.replace("]", "").replaceAll("[.\\[]", "/")))
                .filter(path -> sent.at(path.head()).isObject() && sent.at(path).isMissingNode())
                .map(JsonPointer::toString)
                .toList();
    }

    private static Optional<DesiredState.Put> sentCopy(Action.Call call) {
        if (call instanceof Action.Create create) {
            return Optional.of(create.put());
        }
        if (call instanceof Action.Update update) {
            return Optional.of(update.put());
        }
        return call instanceof Action.DryRunCreate dryRun ? Optional.of(dryRun.put()) : Optional.empty();
    }

    /** The server's message, without the whole object, which it quotes when it cannot decode the result of a patch. */
    private static String serverMessage(ApiResponse response) {
        return QUOTED_PATCH.matcher(response.message()).replaceFirst("");
    }

    /** Whether the copy must be deleted and created again. Drover may not delete an object that it is adopting. */
    private static boolean needsRecreate(Action.Call call, ApiResponse response) {
        return call instanceof Action.Update update
                && update.put().origin().recreates()
                && !update.isAdoption()
                && response.code() == 422
                && IMMUTABLE.matcher(serverMessage(response)).find();
    }

    private static RequestOutcome success(Action.Call call, ApiResponse response) {
        // No watch shows a Namespace that Drover does not own, so the response stands for the next read of it.
        if (call instanceof Action.Get || call instanceof Action.EnforcePodSecurity) {
            return found(response.json());
        }
        if (call instanceof Action.TakeOverFields takeOver) {
            return new RequestOutcome.TakenOver(takeOver.uid(), response.resourceVersion());
        }
        // A removal has no resource version of its own, but comes after the last version that the watch showed.
        if (call instanceof Action.Delete delete) {
            return new RequestOutcome.Written(CopyIndex.versionOf(delete.resourceVersion()) + 1);
        }
        if (call instanceof Action.Release release) {
            return new RequestOutcome.Written(CopyIndex.versionOf(release.resourceVersion()) + 1);
        }
        return new RequestOutcome.Written(CopyIndex.versionOf(response.resourceVersion()));
    }

    /** No write may be worked out from an object that has not been read whole. */
    private static RequestOutcome found(JsonNode object) {
        return Part.CONTENT
                .excessIn(object)
                .map(excess -> refused(ProblemReason.CONFLICT, "the object of this name on the edge " + excess))
                .orElseGet(() -> new RequestOutcome.Found(CanonicalJson.of(object)));
    }

    private static String message(ObjectKey key, Action.Call call, ApiResponse response) {
        Optional<DesiredState.Put> put = sentCopy(call);
        if (put.isPresent()) {
            return SecretMask.apply(serverMessage(response), key, put.get().body());
        }
        boolean mayQuoteUnknownValues = key.is(Kind.SECRET) && !response.isOutage() && !(call instanceof Action.Get);
        return mayQuoteUnknownValues
                ? "the edge answered " + response + "; its words are withheld, since they may quote the Secret"
                : response.message();
    }
}
