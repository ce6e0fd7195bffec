package dev.drover.cli.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.BodyBuffer;
import dev.drover.kube.http.HttpCall;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/**
 * Reads what a query asks of one edge, a page at a time. The hub's discovery says what the kind is, which saves two
 * requests for each edge. An edge is asked for its own kinds only if the hub lacks that one, or the edge has it
 * otherwise.
 *
 * @param onHub the kind as the hub serves it
 * @param timeout how long the edge may be silent
 */
public record EdgeObjectReader(ObjectQuery query, Optional<ApiResource> onHub, Form form, Duration timeout) {
    /** Each thread of a command holds one page. */
    private static final int PAGE_SIZE = 250;

    /** What an edge is asked to send. */
    public enum Form {
        OBJECTS("application/json", ""),
        TABLE(Form.AS_TABLE, "includeObject=None&"),
        /** Each row has the object's metadata, and so its namespace. */
        TABLE_WITH_METADATA(Form.AS_TABLE, "");

        private static final String AS_TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io,application/json";

        private final String accept;
        private final String parameters;

        Form(String accept, String parameters) {
            this.accept = accept;
            this.parameters = parameters;
        }
    }

    /**
     * Passes on each list, table or named object. Returns false if the edge does not serve the kind, and throws if its
     * discovery is too incomplete to tell.
     */
    public boolean read(ApiReader server, BiConsumer<ApiResource, ObjectNode> pages) {
        if (onHub.isPresent() && readPages(server, onHub.get(), pages)) {
            return true;
        }
        ApiDiscovery served = DiscoveryClient.of(server).join();
        Optional<ApiResource> own = query.resourceIn(served);
        Set<String> failed = served.failedGroups();
        if (own.isEmpty()
                && onHub.map(kind -> failed.contains(kind.kind().group())).orElse(!failed.isEmpty())) {
            throw new DroverException("it may have the kind, but its API groups "
                    + MessageText.firstFew(new TreeSet<>(failed)) + " are unavailable");
        }
        return own.isPresent() && readPages(server, own.get(), pages);
    }

    private boolean readPages(ApiReader server, ApiResource resource, BiConsumer<ApiResource, ObjectNode> pages) {
        String path = query.path(resource) + form.parameters + "limit=" + PAGE_SIZE + "&continue=";
        String from = "";
        do {
            BodyBuffer body = new BodyBuffer(HttpCall.MAX_RESPONSE_BYTES);
            ApiRequest request = ApiRequest.get(path + ApiPaths.escape(from))
                    .accepting(form.accept)
                    .withTimeout(timeout);
            ApiResponse response = body.asBodyOf(server.stream(request, body).join());
            if (response.isNotFound() && from.isEmpty()) {
                return response.json().at("/details/name").isTextual(); // The object is absent, and not its kind.
            }
            ObjectNode page = response.orThrow();
            from = page.at("/metadata/continue").asText();
            pages.accept(resource, page);
        } while (!from.isEmpty());
        return true;
    }
}
