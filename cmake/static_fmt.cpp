// fmt 9's library, compiled from the system's headers, which come with only a shared one.
#include <fmt/format-inl.h>

#include <locale>

// What format.h declares `extern template`, and leaves to the library.
namespace fmt::detail {
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
template void buffer<char>::append(const char*, const char*);
template void vformat_to<char>(buffer<char>&, string_view, format_args, locale_ref);
}  // namespace fmt::detail
