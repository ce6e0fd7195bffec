package dev.drover.gateway.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.api.EdgeApiRequest;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and answers a SelfSubjectAccessReview, with which k9s and {@code kubectl auth can-i} ask what they may do. The
 * gateway answers it, since the edge would answer for Drover's account.
 */
final class SelfAccessReview {
    static final String PATH = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";

    /** Starts a body in Kubernetes' Protobuf format, which kubectl sends from version 1.32 on. */
    private static final ByteString MAGIC = ByteString.copyFromUtf8("k8s\0");

    /** The fields of ResourceAttributes, in the order of their numbers in Protobuf. */
    private static final List<String> FIELDS =
            List.of("namespace", "verb", "group", "version", "resource", "subresource", "name");

    private SelfAccessReview() {}

    /** The read that a review asks about. Throws the refusal if it asks about anything that nobody may do. */
    static EdgeApiRequest.Read read(Buffer body) {
        ByteString bytes = ByteString.copyFrom(body.getBytes());
        JsonNode asked = bytes.startsWith(MAGIC)
                ? fromProtobuf(bytes.substring(MAGIC.size()))
                : Json.tryParse(body.toString()).at("/spec/resourceAttributes");
        String verb = Json.text(asked, "verb");
        String resource = Json.text(asked, "resource");
        String group = Json.text(asked, "group");
        String subresource = Json.text(asked, "subresource");
        boolean isLog = group.isEmpty() && resource.equals("pods") && subresource.equals("log");
        if (!verb.matches("get|list|watch")
                || resource.matches("|\\*")
                || group.equals("*")
                || !(isLog || subresource.isEmpty())) {
            throw GatewayHttp.refusal(403, EdgeApiRequest.NO_READ);
        }
        return ProxyTarget.requireServed(
                new EdgeApiRequest.OfResource(
                        "",
                        verb,
                        group,
                        resource,
                        subresource,
                        Json.text(asked, "namespace"),
                        Json.text(asked, "name"),
                        false),
                false);
    }

    /** The envelope's field 2 is the review, whose field 2 is the spec, whose field 1 has the attributes. */
    private static JsonNode fromProtobuf(ByteString envelope) {
        ByteString attributes = field(field(field(envelope, 2), 2), 1);
        ObjectNode asked = Json.object();
        FIELDS.forEach(name ->
                asked.put(name, field(attributes, FIELDS.indexOf(name) + 1).toStringUtf8()));
        return asked;
    }

    private static ByteString field(ByteString message, int number) {
        try {
            return UnknownFieldSet.parseFrom(message).getField(number).getLengthDelimitedList().stream()
                    .findFirst()
                    .orElse(ByteString.EMPTY);
        } catch (InvalidProtocolBufferException e) {
            throw GatewayHttp.refusal(400, "the review is not valid Protobuf");
        }
    }

    /** A 403 is the answer "no". Any other failure of the decision is thrown again. */
    static String answer(@Nullable Throwable failure) {
        if (failure != null && ClientExceptions.code(failure) != 403) {
            throw UnexpectedFailureLog.report(failure, "a SelfSubjectAccessReview");
        }
        ObjectNode review =
                Json.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", "SelfSubjectAccessReview");
        review.putObject("status")
                .put("allowed", failure == null)
                .put("reason", failure == null ? "" : ClientExceptions.describe(failure));
        return Json.write(review);
    }
}
