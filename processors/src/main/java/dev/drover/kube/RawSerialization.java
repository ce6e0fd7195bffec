package dev.drover.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/**
 * Lets informers carry the server's JSON untouched. Left alone, fabric8 reads a watch event through the typed model
 * of its kind, even for a generic resource, and a list item without it, so that one object would have two forms.
 */
final class RawSerialization extends KubernetesSerialization {
    private static final String JSON = "json";

    RawSerialization() {
        super(new ObjectMapper().addMixIn(GenericKubernetesResourceList.class, RawItems.class), false);
    }

    @Override
    public <T> T unmarshal(String text, Class<T> type) {
        if (type != WatchEvent.class) {
            return super.unmarshal(text, type);
        }
        JsonNode event = Json.parse(text);
        String action = event.path("type").asText();
        JsonNode object = event.path("object");
        return type.cast(
                new WatchEvent(action.equals("ERROR") ? convertValue(object, Status.class) : wrap(object), action));
    }

    /** Gives the informer the little that it reads, with the JSON beside it. */
    private static GenericKubernetesResource wrap(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        GenericKubernetesResource resource =
                named(metadata.path("namespace").asText(), metadata.path("name").asText());
        resource.getMetadata()
                .setResourceVersion(metadata.path("resourceVersion").asText());
        resource.setAdditionalProperty(JSON, object);
        return resource;
    }

    static GenericKubernetesResource named(String namespace, String name) {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(namespace);
        metadata.setName(name);
        GenericKubernetesResource resource = new GenericKubernetesResource();
        resource.setMetadata(metadata);
        return resource;
    }

    static ObjectNode unwrap(GenericKubernetesResource resource) {
        return (ObjectNode)
                Objects.requireNonNull(resource.getAdditionalProperties().get(JSON));
    }

    interface RawItems {
        @JsonDeserialize(contentUsing = Item.class)
        void setItems(List<GenericKubernetesResource> items);
    }

    static final class Item extends JsonDeserializer<GenericKubernetesResource> {
        @Override
        public GenericKubernetesResource deserialize(JsonParser parser, DeserializationContext context)
                throws IOException {
            return wrap(context.readTree(parser));
        }
    }
}
