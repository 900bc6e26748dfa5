#pragma once

#include <QTest>

// Comparisons that print both sides when they fail.
#define VERIFY_BELOW(actual, limit)                                                                                    \
    do {                                                                                                               \
        const auto actualValue = double(actual);                                                                       \
        const auto limitValue = double(limit);                                                                         \
        QVERIFY2(actualValue <= limitValue, qPrintable(QString("%1 > %2").arg(actualValue).arg(limitValue)));          \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance) VERIFY_BELOW(glm::distance(actual, expected), tolerance)

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))

namespace tessera::test {

/// The message of the exception of that type which `action` throws; empty if it throws none.
template <class Exception, class Action>
QString thrown(const Action& action)
{
    try {
        static_cast<void>(action());
    } catch (const Exception& exception) {
        return exception.what();
    }
    return {};
}

} // namespace tessera::test
