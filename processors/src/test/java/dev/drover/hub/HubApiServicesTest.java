package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubApiServicesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            example.com, ServiceNotFound,                   true
            example.com, EndpointsNotFound ServiceNotFound, true
            example.com, MissingEndpoints,                  false
            example.com, FailedDiscoveryCheck,              false
            example.com, Passed EndpointsNotFound,          false
            example.org, ServiceNotFound,                   false
            """)
    void aGroupWasNeverServedOnlyIfNoneOfItsVersionsHasAServer(String group, String reasons, boolean isNeverServed) {
        String apiService = "{spec: {group: example.com}, status: {conditions: [{type: Available, reason: %s}]}}";
        var apiServices = Stream.of(reasons.split(" "))
                .map(reason -> Fixtures.yaml(apiService.formatted(reason)))
                .toList();

        assertThat(HubApiServices.isNeverServed(group, apiServices)).isEqualTo(isNeverServed);
    }
}
