package dev.drover.mailbox;

import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.edge.Commons;
import dev.drover.kube.Request;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds letters, and what the hub and an agent make of them. */
final class Letters {
    private Letters() {}

    static Order.Put order(String name, String colour) {
        return put(object("ConfigMap/shop/" + name, "data: {colour: '" + colour + "'}"), REFUSE);
    }

    static Letter letter(String name, String colour) {
        return Letter.of(order(name, colour));
    }

    static Seen seen(Order.Put put, Removal removal) {
        return new Seen(
                ObjectKey.of(put.body().tree()),
                "",
                new Seen.Shape("", put.hash(), removal, Document.EMPTY, false),
                List.of(),
                new Seen.Condition(Document.EMPTY, 0, true, null),
                new Seen.Stamp(0, "", Fixtures.TAGS),
                0);
    }

    static Receipt met(Letter letter) {
        return new Receipt(letter.key(), letter.seal(), true, null, seen(letter.put(), Removal.DELETE), null, "");
    }

    /** As it is read from the hub, with this status. */
    static Work work(List<Letter> letters, JsonNode status) {
        ObjectNode object = object("ManifestWork.work.open-cluster-management.io/drover-edge-a/copies-1", "{}");
        object.set("spec", Work.spec(letters));
        return Work.read(object.set("status", status), null, new Commons());
    }

    static ObjectNode status(List<Letter> letters, Receipt... receipts) {
        Map<ObjectKey, Receipt> all = Stream.of(receipts).collect(Collectors.toMap(Receipt::key, each -> each));
        Request request = WorkStatus.write("a", work(letters, Json.object()), all, Instant.EPOCH);
        return (ObjectNode) Json.parse(request.body()).path("status");
    }
}
