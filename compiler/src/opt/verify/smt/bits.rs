//! The IR's exact meaning, in the theories of bit vectors and IEEE floats.
//!
//! SMT-LIB has one NaN, while the IR's moves keep a NaN's bits. So each value `vN` is bound as
//! bits, and a float also as the number `fN`. An operation defines whichever form suits it, and
//! the other follows from that.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::{symbol, symbols};
use crate::ir::{Constant, Conversion, Def, Op, Type, Value};
use crate::opt::verify::Instance;

/// Asks for values at which the conditions hold and the sides differ.
pub(super) fn query(instance: &Instance) -> String {
    let mut script = declarations(instance);
    let mut claim = failure(instance, &mut script);
    // With each boolean fixed the selects vanish, and both sides are often the same term.
    for (name, variable) in symbols(instance) {
        if instance.values.ty(variable) == Type::Bool {
            let given = |truth| format!("(let (({name} {truth})) {claim})");
            claim = format!("(ite {name} {} {})", given(true), given(false));
        }
    }
    script + &format!("(assert {claim})\n(check-sat)\n")
}

pub(super) fn declarations(instance: &Instance) -> String {
    let mut script = String::new();
    for (name, variable) in symbols(instance) {
        let sort = sort(instance.values.ty(variable));
        let _ = writeln!(script, "(declare-const {name} {sort})");
    }
    script
}

/// The claim that the conditions hold and the sides differ.
pub(super) fn failure(instance: &Instance, script: &mut String) -> String {
    let form = if instance.values.ty(instance.before).is_float() {
        'f'
    } else {
        'v'
    };
    let [before, after] = [instance.before, instance.after].map(Value::index);
    under_conditions(
        instance,
        &format!("(distinct {form}{before} {form}{after})"),
        script,
    )
}

/// The claim that the conditions hold, and `claim`, which may name any value, does too.
pub(super) fn under_conditions(instance: &Instance, claim: &str, script: &mut String) -> String {
    let conditions = instance.conditions.iter();
    let conditions: String = conditions.map(|it| format!(" v{}", it.index())).collect();
    bind_values(instance, &format!("(and {claim}{conditions})"), script)
}

/// Defines the pattern's bits as a function of its variables.
pub(super) fn function(name: &str, instance: &Instance) -> String {
    let sort_of = |value| sort(instance.values.ty(value));
    let parameters: String = symbols(instance)
        .map(|(it, v)| format!("({it} {})", sort_of(v)))
        .collect();
    let mut script = String::new();
    let body = bind_values(
        instance,
        &format!("v{}", instance.before.index()),
        &mut script,
    );
    let result = sort_of(instance.before);
    script + &format!("(define-fun {name} ({parameters}) {result} {body})\n")
}

/// An operation of the instance that the solver knows only to be a function.
pub(super) fn opaque_op(instance: &Instance) -> Option<Op> {
    let opaque = |&(value, _): &(Value, _)| matches!(form(instance, value), Form::Opaque(_));
    instance.operations().find(opaque).map(|(_, it)| it.op)
}

pub(super) fn literal(constant: Constant) -> String {
    match constant.ty() {
        Type::Bool => constant.is_true().to_string(),
        ty => format!("(_ bv{} {})", constant.bits(), ty.bits()),
    }
}

pub(super) fn read(text: &str, ty: Type) -> Option<Constant> {
    match text.strip_prefix("#x") {
        Some(digits) => Some(Constant::new(ty, u64::from_str_radix(digits, 16).ok()?)),
        None => text.parse::<bool>().ok().map(Constant::from),
    }
}

fn sort(ty: Type) -> String {
    match ty {
        Type::Bool => "Bool".to_owned(),
        ty => format!("(_ BitVec {})", ty.bits()),
    }
}

/// The conversion to the float type `ty`, from bits or, with a rounding mode, from a number.
fn to_float(ty: Type) -> String {
    let significand = Constant::fraction_bits(ty) + 1;
    format!("(_ to_fp {} {significand})", ty.bits() - significand)
}

/// How a value is defined.
enum Form {
    Bits(String),
    Float(String),
    /// A move, which is simple in both forms.
    Both {
        bits: String,
        float: String,
    },
    Opaque(Op),
}

/// `body` in the scope of all the values. Unknown functions are declared in `script`.
fn bind_values(instance: &Instance, body: &str, script: &mut String) -> String {
    let mut text = String::new();
    for value in instance.all_values() {
        let ty = instance.values.ty(value);
        let index = value.index();
        let (float, bits) = match form(instance, value) {
            Form::Bits(bits) => (None, bits),
            Form::Both { bits, float } => (Some(float), bits),
            Form::Float(float) => {
                let nan = literal(Constant::float(ty, f64::NAN).canonical());
                let bits = format!("(ite (fp.isNaN {float}) {nan} (fp.to_ieee_bv {float}))");
                (Some(float), bits)
            }
            Form::Opaque(op) => (None, call_unknown(instance, value, op, script)),
        };
        let _ = write!(text, "\n (let ((v{index} {bits})");
        if ty.is_float() {
            let float = float.unwrap_or_else(|| format!("({} {bits})", to_float(ty)));
            let _ = write!(text, " (f{index} {float})");
        }
        text.push(')');
    }
    format!("{text}\n {body}{}", ")".repeat(instance.values.len()))
}

fn call_unknown(instance: &Instance, value: Value, op: Op, script: &mut String) -> String {
    let operands = instance
        .values
        .as_operation(value)
        .map_or(&[][..], |it| it.args());
    let sort_of = |value: &Value| sort(instance.values.ty(*value));
    let domain: String = operands.iter().map(sort_of).collect();
    let declaration = format!(
        "(declare-fun {} ({domain}) {})\n",
        op.name(),
        sort_of(&value)
    );
    if !script.contains(&declaration) {
        script.push_str(&declaration);
    }
    let operands: String = operands
        .iter()
        .map(|it| format!(" v{}", it.index()))
        .collect();
    format!("({}{operands})", op.name())
}

fn form(instance: &Instance, value: Value) -> Form {
    let values = &instance.values;
    match &values[value] {
        Def::Constant(constant) => Form::Bits(literal(*constant)),
        Def::Opaque => Form::Bits(symbol(instance, value).unwrap_or_default()),
        Def::Op(operation) => {
            let name = |form, position| {
                let operand = operation.args().get(position);
                operand.map_or(String::new(), |it: &Value| format!("{form}{}", it.index()))
            };
            let operands = Operands {
                bits: std::array::from_fn(|position| name('v', position)),
                floats: std::array::from_fn(|position| name('f', position)),
                from: values.ty(operation.args()[0]),
                to: values.ty(value),
                among_products: instance.operations().any(|(_, it)| it.op == Op::IMul),
            };
            operands.meaning(operation.op)
        }
    }
}

struct Operands {
    bits: [String; Op::MAX_ARITY],
    floats: [String; Op::MAX_ARITY],
    /// The types of the first operand and of the result.
    from: Type,
    to: Type,
    /// The rule multiplies integers.
    among_products: bool,
}

impl Operands {
    fn meaning(&self, op: Op) -> Form {
        if let Some(conversion) = op.conversion() {
            return self.conversion(conversion);
        }
        let bits = || {
            let groups = [Self::test, Self::integer, Self::bitwise, Self::packing];
            groups.iter().find_map(|group| group(self, op))
        };
        self.moved(op)
            .or_else(|| self.arithmetic(op).map(Form::Float))
            .or_else(|| bits().map(Form::Bits))
            .unwrap_or(Form::Opaque(op))
    }

    /// A whole number of the first operand's type.
    fn number(&self, value: i64) -> String {
        let bits = literal(Constant::int(self.from, value));
        if self.from.is_float() {
            format!("({} {bits})", to_float(self.from))
        } else {
            bits
        }
    }

    fn moved(&self, op: Op) -> Option<Form> {
        let [a, b, c, _] = &self.bits;
        let [x, y, z, _] = &self.floats;
        let sign = literal(Constant::new(self.to, 1 << (self.to.bits() - 1)));
        let (bits, float) = match op {
            Op::FNeg => (format!("(bvxor {a} {sign})"), format!("(fp.neg {x})")),
            Op::FAbs => (
                format!("(bvand {a} (bvnot {sign}))"),
                format!("(fp.abs {x})"),
            ),
            Op::Select => (format!("(ite {a} {b} {c})"), format!("(ite {a} {y} {z})")),
            _ => return None,
        };
        Some(Form::Both { bits, float })
    }

    fn arithmetic(&self, op: Op) -> Option<String> {
        let [a, ..] = &self.bits;
        let [x, y, z, _] = &self.floats;
        let [zero, one, minus_one] = [0, 1, -1].map(|value| self.number(value));
        let pick_first = |order: &str, sign: &str| {
            let tie = format!("(and (fp.eq {x} {y}) ({sign} {x}))");
            format!("(ite (or (fp.isNaN {y}) ({order} {x} {y}) {tie}) {x} {y})")
        };
        Some(match op {
            Op::FAdd => format!("(fp.add RNE {x} {y})"),
            Op::FSub => format!("(fp.add RNE {x} (fp.neg {y}))"),
            Op::FMul => format!("(fp.mul RNE {x} {y})"),
            Op::FDiv => format!("(fp.div RNE {x} {y})"),
            Op::FFma => format!("(fp.fma RNE {x} {y} {z})"),
            Op::FSign => {
                format!(
                    "(ite (fp.gt {x} {zero}) {one} (ite (fp.lt {x} {zero}) {minus_one} {zero}))"
                )
            }
            Op::FMin => pick_first("fp.lt", "fp.isNegative"),
            Op::FMax => pick_first("fp.gt", "fp.isPositive"),
            Op::FSat => {
                format!("(ite (fp.gt {x} {one}) {one} (ite (fp.gt {x} {zero}) {x} {zero}))")
            }
            Op::FFloor => format!("(fp.roundToIntegral RTN {x})"),
            Op::FCeil => format!("(fp.roundToIntegral RTP {x})"),
            Op::FTrunc => format!("(fp.roundToIntegral RTZ {x})"),
            Op::FRound => format!("(fp.roundToIntegral RNE {x})"),
            Op::FFract => format!("(fp.add RNE {x} (fp.neg (fp.roundToIntegral RTN {x})))"),
            Op::FSqrt => format!("(fp.sqrt RNE {x})"),
            Op::FRsq if self.from == Type::F16 => {
                let wide = to_float(Type::F64);
                let root = format!("(fp.sqrt RNE ({wide} RNE {x}))");
                let quotient = format!("(fp.div RNE ({wide} RNE {one}) {root})");
                format!("({} RNE {quotient})", to_float(self.to))
            }
            Op::FRsq => format!("(fp.div RNE {one} (fp.sqrt RNE {x}))"),
            Op::UnpackHalf => {
                let half = format!("((_ to_fp 5 11) ((_ extract 15 0) {a}))");
                format!("({} RNE {half})", to_float(self.to))
            }
            _ => return None,
        })
    }

    fn test(&self, op: Op) -> Option<String> {
        let [a, b, ..] = &self.bits;
        let [x, y, ..] = &self.floats;
        Some(match op {
            Op::FLt => format!("(fp.lt {x} {y})"),
            Op::FGe => format!("(fp.geq {x} {y})"),
            Op::FEq => format!("(fp.eq {x} {y})"),
            Op::FNe => format!("(not (fp.eq {x} {y}))"),
            Op::FIsNan => format!("(fp.isNaN {x})"),
            Op::FIsInf => format!("(fp.isInfinite {x})"),
            Op::ILt => format!("(bvslt {a} {b})"),
            Op::IGe => format!("(bvsge {a} {b})"),
            Op::ULt => format!("(bvult {a} {b})"),
            Op::UGe => format!("(bvuge {a} {b})"),
            Op::IEq => format!("(= {a} {b})"),
            Op::INe => format!("(distinct {a} {b})"),
            _ => return None,
        })
    }

    fn integer(&self, op: Op) -> Option<String> {
        let [a, b, ..] = &self.bits;
        let [zero, one, ones] = [0, 1, -1].map(|value| self.number(value));
        let high_half = |extend: &str| {
            format!("((_ extract 63 32) (bvmul ((_ {extend} 32) {a}) ((_ {extend} 32) {b})))")
        };
        let dot = |extend_a: &str, extend_b: &str| {
            let products = [0, 8, 16, 24].map(|low| {
                let byte =
                    |extend, of| format!("((_ {extend} 24) ((_ extract {} {low}) {of}))", low + 7);
                format!("(bvmul {} {})", byte(extend_a, a), byte(extend_b, b))
            });
            format!("(bvadd {})", products.join(" "))
        };
        Some(match op {
            Op::SDot4x8 => dot("sign_extend", "sign_extend"),
            Op::UDot4x8 => dot("zero_extend", "zero_extend"),
            Op::SUDot4x8 => dot("sign_extend", "zero_extend"),
            Op::IAdd => format!("(bvadd {a} {b})"),
            Op::ISub => format!("(bvsub {a} {b})"),
            Op::IMul => format!("(bvmul {a} {b})"),
            Op::IMulHigh => high_half("sign_extend"),
            Op::UMulHigh => high_half("zero_extend"),
            Op::IDiv => format!("(ite (= {b} {zero}) {ones} (bvsdiv {a} {b}))"),
            Op::UDiv => format!("(bvudiv {a} {b})"),
            Op::IRem => format!("(bvsrem {a} {b})"),
            Op::URem => format!("(bvurem {a} {b})"),
            Op::INeg => format!("(bvneg {a})"),
            Op::IAbs => format!("(ite (bvslt {a} {zero}) (bvneg {a}) {a})"),
            Op::ISign => format!("(ite (bvslt {a} {zero}) {ones} (ite (= {a} {zero}) {a} {one}))"),
            Op::IMin => format!("(ite (bvslt {a} {b}) {a} {b})"),
            Op::IMax => format!("(ite (bvslt {a} {b}) {b} {a})"),
            Op::UMin => format!("(ite (bvult {a} {b}) {a} {b})"),
            Op::UMax => format!("(ite (bvult {a} {b}) {b} {a})"),
            _ => return None,
        })
    }

    fn bitwise(&self, op: Op) -> Option<String> {
        let [a, b, c, d] = &self.bits;
        let prefix = if self.from == Type::Bool { "" } else { "bv" };
        let shift = |name: &str, of: &str| {
            let kept = self.from.bits().ilog2();
            let padding = self.from.bits() - kept;
            let top = kept - 1;
            format!("({name} {of} ((_ zero_extend {padding}) ((_ extract {top} 0) {b})))")
        };
        let bit = |of: &str, at: i64| format!("((_ extract {at} {at}) {of})");
        let each_bit = |f: &dyn Fn(i64) -> String| (0..32).map(f).collect::<Vec<_>>().join(" ");
        // The place of the one that comes last in `order`.
        let last_one = |of: &str, order: &mut dyn Iterator<Item = i64>| {
            order.fold(self.number(-1), |rest, at| {
                format!("(ite (= {} #b1) {} {rest})", bit(of, at), self.number(at))
            })
        };
        // Unlike the IR's shifts, these shift everything out at a count of 32 or more.
        let ones = |count: &str| format!("(bvnot (bvshl #xffffffff {count}))");
        Some(match op {
            Op::And => format!("({prefix}and {a} {b})"),
            Op::Or => format!("({prefix}or {a} {b})"),
            Op::Xor => format!("({prefix}xor {a} {b})"),
            Op::Not => format!("({prefix}not {a})"),
            // The solver can reorder a product's factors, but hardly move a shift through one.
            Op::IShl if self.among_products => {
                format!("(bvmul {a} {})", shift("bvshl", &self.number(1)))
            }
            Op::IShl => shift("bvshl", a),
            Op::IShr => shift("bvashr", a),
            Op::UShr => shift("bvlshr", a),
            Op::BitCount => {
                let terms = each_bit(&|at| format!("((_ zero_extend 5) {})", bit(a, at)));
                format!("((_ zero_extend 26) (bvadd {terms}))")
            }
            Op::BitReverse => format!("(concat {})", each_bit(&|at| bit(a, at))),
            Op::FindLsb => last_one(a, &mut (0..32).rev()),
            Op::UFindMsb => last_one(a, &mut (0..32)),
            Op::IFindMsb => last_one(
                &format!("(bvxor {a} (bvashr {a} #x0000001f))"),
                &mut (0..32),
            ),
            Op::UBitExtract => format!("(bvand (bvlshr {a} {b}) {})", ones(c)),
            Op::IBitExtract => {
                let mask = format!("(bvand (bvlshr #xffffffff {b}) {})", ones(c));
                let sign = format!("(bvxor {mask} (bvlshr {mask} #x00000001))");
                format!("(bvsub (bvxor (bvand (bvlshr {a} {b}) {mask}) {sign}) {sign})")
            }
            Op::BitInsert => {
                let mask = format!("(bvshl {} {c})", ones(d));
                format!("(bvor (bvand {a} (bvnot {mask})) (bvand (bvshl {b} {c}) {mask}))")
            }
            _ => return None,
        })
    }

    fn conversion(&self, conversion: Conversion) -> Form {
        let [a, ..] = &self.bits;
        let [x, ..] = &self.floats;
        let from = self.from.bits();
        let to = self.to.bits();
        match conversion {
            Conversion::FloatToFloat => Form::Float(format!("({} RNE {x})", to_float(self.to))),
            Conversion::SignedToFloat => Form::Float(format!("({} RNE {a})", to_float(self.to))),
            Conversion::UnsignedToFloat => {
                let to_float = to_float(self.to).replace("to_fp", "to_fp_unsigned");
                Form::Float(format!("({to_float} RNE {a})"))
            }
            Conversion::FloatToSigned => Form::Bits(self.truncation(true)),
            Conversion::FloatToUnsigned => Form::Bits(self.truncation(false)),
            Conversion::SignExtend => Form::Bits(format!("((_ sign_extend {}) {a})", to - from)),
            Conversion::ZeroExtend => Form::Bits(format!("((_ zero_extend {}) {a})", to - from)),
            Conversion::Narrow => Form::Bits(format!("((_ extract {} 0) {a})", to - 1)),
        }
    }

    fn packing(&self, op: Op) -> Option<String> {
        let [a, b, ..] = &self.bits;
        let [x, y, ..] = &self.floats;
        let half = |of: &str| {
            format!("(ite (fp.isNaN {of}) #x7e00 (fp.to_ieee_bv ((_ to_fp 5 11) RNE {of})))")
        };
        Some(match op {
            Op::HalfBits | Op::BitsHalf => a.clone(),
            Op::FloatBits | Op::BitsFloat | Op::DoubleBits | Op::BitsDouble => a.clone(),
            Op::Pack64 | Op::PackDouble => format!("(concat {b} {a})"),
            Op::LowDouble => format!("((_ extract 31 0) {a})"),
            Op::High64 | Op::HighDouble => format!("((_ extract 63 32) {a})"),
            Op::PackHalf => format!("(concat {} {})", half(y), half(x)),
            _ => return None,
        })
    }

    /// A float as an integer, saturating.
    fn truncation(&self, signed: bool) -> String {
        let x = &self.floats[0];
        let size = self.to.bits();
        let end = 1i128 << (size - u32::from(signed));
        let (least, name) = if signed { (-end, "sbv") } else { (0, "ubv") };
        let int = |value: i128| literal(Constant::new(self.to, value as u64));
        let float = |value: i128| {
            let bits = literal(Constant::float(self.from, value as f64));
            format!("({} {bits})", to_float(self.from))
        };
        let mut term = format!("((_ fp.to_{name} {size}) RTZ {x})");
        term = format!("(ite (fp.leq {x} {}) {} {term})", float(least), int(least));
        term = format!("(ite (fp.geq {x} {}) {} {term})", float(end), int(end - 1));
        format!("(ite (fp.isNaN {x}) {} {term})", int(0))
    }
}
