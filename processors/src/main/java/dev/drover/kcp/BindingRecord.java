package dev.drover.kcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Markup;
import dev.drover.status.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What Drover writes on an APIBinding, which binds nothing: that it is done, for scripts that wait. */
final class BindingRecord {
    private BindingRecord() {}

    static Amendment amend(HubObject binding, Instant now) {
        Markup markup = new Markup(binding);
        markup.dropFinalizers(Names.BINDING_FINALIZER::equals);
        Amendment patch = markup.amendment(List.of());
        if (patch instanceof Amendment.Write) {
            return patch;
        }
        ObjectNode status = Json.object().put("phase", "Bound");
        Stream.of("Ready", "InitialBindingCompleted")
                .map(type -> Conditions.of(type, true, "Inert", "a hub serves its own kinds, so nothing is bound"))
                .map(condition -> Conditions.dated(condition, binding.status().tree(), now))
                .forEach(status.putArray("conditions")::add);
        return Amendment.Status.unlessStored(binding, Document.of(status), List.of());
    }
}
