package dev.drover.guest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Discovery;
import dev.drover.kube.Failures;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.Catalog;
import dev.drover.model.Dialects;
import dev.drover.model.Json;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.model.Text;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/** Replaces the status of a hub object for a user's route. The pipeline leaves a status to any route. */
public final class StatusSink {
    /** Before it names a field that it cannot read, a server quotes the whole object, which may be a Secret. */
    private static final Pattern QUOTE = Pattern.compile("(?s)^.*?patch: Invalid value: \".*\\}\": ");

    private final ApiServer hub;
    private final Dialects dialects;
    private volatile Catalog catalog = Catalog.EMPTY;

    StatusSink(ApiServer hub, Dialects dialects) {
        this.hub = hub;
        this.dialects = dialects;
    }

    public Receipt write(Owner owner, Parcel parcel, Duration timeout) {
        String subject = Text.oneLine("The status of " + parcel.key());
        JsonNode status = parcel.object().tree().path("status");
        if (!status.isObject()) {
            throw new Refusal(subject, Reason.REJECTED, "the body needs a map in status");
        }
        if (dialects.reportingKinds().contains(parcel.key().kind())) {
            throw new Refusal(subject, Reason.REJECTED, "it is Drover's own, and holds decisions that it has made");
        }
        if (!parcel.isServedBy(catalog)) {
            try {
                catalog = Discovery.of(hub).join();
            } catch (CompletionException e) {
                throw Refusal.ofCode(subject, Failures.code(e), Failures.describe(e));
            }
        }
        Resource resource = parcel.resourceIn(catalog, subject);
        String path =
                ApiPaths.object(resource, parcel.version(), parcel.key()) + (resource.hasStatus() ? "/status" : "");
        ArrayNode patch = Json.array();
        patch.addObject().put("op", "add").put("path", "/status").set("value", status);
        Reply reply = hub.send(
                        Request.jsonPatch(path, patch).by(owner.id()).strictly().within(timeout))
                .join();
        if (reply.isOutage() || reply.code() == 403) {
            throw Refusal.ofCode(subject, reply.code(), reply.message());
        }
        if (!reply.isOk()) {
            throw new Refusal(
                    subject, Reason.REJECTED, QUOTE.matcher(reply.message()).replaceFirst(""));
        }
        return Receipt.UPDATED;
    }
}
