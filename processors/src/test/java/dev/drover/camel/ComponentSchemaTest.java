package dev.drover.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.camel.queue.WorkEndpoint;
import dev.drover.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the JSON schema that the build generates for each Camel component with the options that it takes. */
class ComponentSchemaTest {
    /** The options that Camel gives every endpoint. */
    private static final List<String> INHERITED =
            List.of("bridgeErrorHandler", "exceptionHandler", "exchangePattern", "lazyStartProducer");

    static Stream<Arguments> components() {
        return Stream.of(
                Arguments.of("watch", WatchComponent.class, WatchEndpoint.class),
                Arguments.of("apply", ApplyComponent.class, ApplyEndpoint.class),
                Arguments.of("mailbox", MailboxComponent.class, MailboxEndpoint.class),
                Arguments.of("work", WorkComponent.class, WorkEndpoint.class));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("components")
    @EnabledIfSystemProperty(named = "basedir", matches = ".+", disabledReason = "only Maven generates the schemas")
    void theSchemaDescribesEveryOptionOfTheEndpoint(String scheme, Class<?> component, Class<?> endpoint)
            throws IOException {
        JsonNode schema = read("/META-INF/" + component.getPackageName().replace('.', '/') + "/" + scheme + ".json");
        JsonNode options = schema.path("properties");
        List<String> paths = namesOfKind(options, "path");

        assertThat(schema.at("/component/javaType").asText()).isEqualTo(component.getName());
        assertThat(paths).hasSize(1);
        assertThat(schema.at("/component/syntax").asText()).isEqualTo(scheme + ":" + paths.get(0));
        assertThat(namesOfKind(options, "parameter")).containsExactlyInAnyOrderElementsOf(settersOf(endpoint));
        assertThat(options).allSatisfy(option -> {
            assertThat(option.path("description").asText()).isNotBlank();
            assertThat(option.path("javaType").asText()).doesNotContain("dev.drover");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"watch:problems?kinds=ConfigMap", "watch:hub?after=1s", "watch:edges?colour=red"})
    void aSourceRefusesAnOptionThatIsNotItsOwn(String uri) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            assertThatThrownBy(() -> context.getEndpoint(uri)).hasMessageContaining("Unknown parameters");
        }
    }

    private static JsonNode read(String resource) throws IOException {
        try (InputStream in = ComponentSchemaTest.class.getResourceAsStream(resource)) {
            assertThat(in).as(resource).isNotNull();
            return Json.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    private static List<String> namesOfKind(JsonNode options, String kind) {
        return options.propertyStream()
                .filter(option -> option.getValue().path("kind").asText().equals(kind))
                .map(Map.Entry::getKey)
                .filter(name -> !INHERITED.contains(name))
                .toList();
    }

    private static List<String> settersOf(Class<?> endpoint) {
        return Stream.of(endpoint.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Method::getName)
                .filter(name -> name.startsWith("set"))
                .map(name -> Character.toLowerCase(name.charAt(3)) + name.substring(4))
                .toList();
    }
}
