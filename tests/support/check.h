#pragma once

#include "support/test_program.h"

// Comparisons that print both sides when they fail. NaN fails them all.
#define VERIFY_ORDER(actual, relation, limit)                                                                          \
    do {                                                                                                               \
        const auto actualValue = double(actual);                                                                       \
        const auto limitValue = double(limit);                                                                         \
        QVERIFY2(actualValue relation limitValue,                                                                      \
                 qPrintable(QString("%1 is not " #relation " %2").arg(actualValue).arg(limitValue)));                  \
    } while (false)

#define VERIFY_BELOW(actual, limit) VERIFY_ORDER(actual, <, limit)
/// Only for a limit that a right result can reach.
#define VERIFY_AT_MOST(actual, limit) VERIFY_ORDER(actual, <=, limit)
#define VERIFY_NEAR(actual, expected, tolerance) VERIFY_AT_MOST(glm::distance(actual, expected), tolerance)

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
