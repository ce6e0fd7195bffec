package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveHubReaderTest {
    @ParameterizedTest
    @CsvSource({
        "16, 0, false",
        "17, 0, true",
        "100, 100, true",
        "100, 10000, false",
        "256, 1000000, false",
        "257, 1000000, true"
    })
    void aKindIsListedForAGoodShareOfItsObjectsOrForMoreThanTheHubShouldBeAskedAtOnce(
            int asked, int held, boolean isListed) {
        assertThat(LiveHubReader.isWorthListing(asked, held)).isEqualTo(isListed);
    }
}
