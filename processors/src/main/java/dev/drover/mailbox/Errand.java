package dev.drover.mailbox;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Request;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One write to a mailbox. Each is safe to repeat. Its body is made only when it is sent. */
public sealed interface Errand {
    Request request(String edge);

    /** The changed letters are those that the work does not have yet. */
    record PutWork(String name, boolean exists, List<Letter> letters, List<Letter> changed) implements Errand {
        @Override
        public Request request(String edge) {
            return put(Addresses.WORKS, edge, name, exists, Work.spec(letters));
        }
    }

    record DropWork(Work work) implements Errand {
        @Override
        public Request request(String edge) {
            return Request.delete(Addresses.object(Addresses.WORKS, edge, work.name()));
        }
    }

    record PutIndex(Index index, boolean exists) implements Errand {
        @Override
        public Request request(String edge) {
            return put(Addresses.INDEXES, edge, Addresses.INDEX, exists, index.spec());
        }
    }

    /** Creates a part of the {@link Premises}. */
    record Build(Request create) implements Errand {
        @Override
        public Request request(String edge) {
            return create;
        }
    }

    /** An agent's report on the letters of one work. */
    record Answer(Work work, Map<ObjectKey, Receipt> receipts, Instant now) implements Errand {
        @Override
        public Request request(String edge) {
            return WorkStatus.write(edge, work, receipts, now);
        }
    }

    /** The renewal of an agent's Lease. */
    record Renew(AgentNote note, String holder, Duration span, Instant now) implements Errand {
        @Override
        public Request request(String edge) {
            return note.renew(edge, holder, span, now).within(Duration.ofSeconds(10));
        }
    }

    /** A merge patch would take the nulls out of the copies, and a precondition would fail on each report. */
    private static Request put(Resource resource, String edge, String name, boolean exists, ObjectNode spec) {
        if (exists) {
            ArrayNode patch = Json.array();
            patch.addObject().put("op", "add").put("path", "/spec").set("value", spec);
            return Request.jsonPatch(Addresses.object(resource, edge, name), patch)
                    .forMetadata();
        }
        ObjectNode object = Json.object()
                .put("apiVersion", resource.kind().apiVersion(resource.preferredVersion()))
                .put("kind", resource.kind().name())
                .set("spec", spec);
        object.putObject("metadata").put("name", name);
        return Request.create(Addresses.collection(resource, edge), object).forMetadata();
    }
}
